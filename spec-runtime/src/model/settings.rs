//! Setting a constant from JSON, if its type allows.

use serde::de::DeserializeOwned;
use serde_json::Value as Json;

/// A constant. Call `(&mut Setting(&mut x)).set_from(json)`: method lookup tries [`Settable`]
/// first, and needs one more reference to reach [`Unsettable`].
pub struct Setting<'a, T>(pub &'a mut T);

/// See [`Setting`].
pub trait Settable {
    /// Sets the constant, or says why the value doesn't fit.
    fn set_from(&mut self, json: &Json) -> Result<(), String>;
}

impl<T: DeserializeOwned> Settable for Setting<'_, T> {
    fn set_from(&mut self, json: &Json) -> Result<(), String> {
        *self.0 = T::deserialize(json).map_err(|error| error.to_string())?;
        Ok(())
    }
}

/// See [`Setting`].
pub trait Unsettable {
    /// Says why the constant can't be set.
    fn set_from(&mut self, _json: &Json) -> Result<(), String> {
        Err("its type doesn't implement `serde::Deserialize`".to_owned())
    }
}

impl<T> Unsettable for &mut Setting<'_, T> {}
