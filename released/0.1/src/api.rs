//! The API that needs no feature, as `released/list-api` wrote it.

use spec_runtime as rt;

fn Access_is_Clone<K, T>(a: rt::history::objects::Access<K, T>) -> impl Clone where K: Clone, T: Clone { a }
fn Access_is_Debug<K, T>(a: rt::history::objects::Access<K, T>) -> impl std::fmt::Debug where K: std::fmt::Debug, T: std::fmt::Debug { a }
fn Access_is_Eq<K, T>(a: rt::history::objects::Access<K, T>) -> impl Eq where K: Eq, T: Eq { a }
fn Access_is_Ord<K, T>(a: rt::history::objects::Access<K, T>) -> impl Ord where K: Ord, T: Ord { a }
fn Access_is_PartialEq<K, T>(a: rt::history::objects::Access<K, T>) -> impl PartialEq where K: PartialEq, T: PartialEq { a }
fn Access_is_PartialOrd<K, T>(a: rt::history::objects::Access<K, T>) -> impl PartialOrd where K: PartialOrd, T: PartialOrd { a }
fn Access_is_RefUnwindSafe<K, T>(a: rt::history::objects::Access<K, T>) -> impl std::panic::RefUnwindSafe where K: std::panic::RefUnwindSafe, T: std::panic::RefUnwindSafe { a }
fn Access_is_Send<K, T>(a: rt::history::objects::Access<K, T>) -> impl Send where K: Send, T: Send { a }
fn Access_is_Sync<K, T>(a: rt::history::objects::Access<K, T>) -> impl Sync where K: Sync, T: Sync { a }
fn Access_is_Unpin<K, T>(a: rt::history::objects::Access<K, T>) -> impl Unpin where K: Unpin, T: Unpin { a }
fn Access_is_UnwindSafe<K, T>(a: rt::history::objects::Access<K, T>) -> impl std::panic::UnwindSafe where K: std::panic::UnwindSafe, T: std::panic::UnwindSafe { a }
fn Access_is_Value<K, T>(a: rt::history::objects::Access<K, T>) -> impl rt::Value where K: rt::Value, T: rt::Value { a }
fn BTreeMap_is_Value<K, V>(a: std::collections::BTreeMap<K, V>) -> impl rt::Value where K: rt::Value, V: rt::Value { a }
fn BTreeSet_is_Value<T>(a: std::collections::BTreeSet<T>) -> impl rt::Value where T: rt::Value { a }
fn BagIntoIter_is_Clone<T>(a: rt::collections::BagIntoIter<T>) -> impl Clone where T: Clone + rt::Value { a }
fn BagIntoIter_is_DoubleEndedIterator<T>(a: rt::collections::BagIntoIter<T>) -> impl DoubleEndedIterator where T: rt::Value { a }
fn BagIntoIter_is_ExactSizeIterator<T>(a: rt::collections::BagIntoIter<T>) -> impl ExactSizeIterator where T: rt::Value { a }
fn BagIntoIter_is_FusedIterator<T>(a: rt::collections::BagIntoIter<T>) -> impl std::iter::FusedIterator where T: rt::Value { a }
fn BagIntoIter_is_Iterator<T>(a: rt::collections::BagIntoIter<T>) -> impl Iterator<Item = T> where T: rt::Value { a }
fn BagIntoIter_is_RefUnwindSafe<T>(a: rt::collections::BagIntoIter<T>) -> impl std::panic::RefUnwindSafe where T: rt::Value, T: std::panic::RefUnwindSafe { a }
fn BagIntoIter_is_Send<T>(a: rt::collections::BagIntoIter<T>) -> impl Send where T: rt::Value { a }
fn BagIntoIter_is_Sync<T>(a: rt::collections::BagIntoIter<T>) -> impl Sync where T: rt::Value { a }
fn BagIntoIter_is_Unpin<T>(a: rt::collections::BagIntoIter<T>) -> impl Unpin where T: rt::Value, T: Unpin { a }
fn BagIntoIter_is_UnwindSafe<T>(a: rt::collections::BagIntoIter<T>) -> impl std::panic::UnwindSafe where T: rt::Value, T: std::panic::UnwindSafe + std::panic::RefUnwindSafe { a }
fn BagIter_is_Clone<'a, T>(a: rt::collections::BagIter<'a, T>) -> impl Clone where T: Clone + rt::Value { a }
fn BagIter_is_DoubleEndedIterator<'a, T>(a: rt::collections::BagIter<'a, T>) -> impl DoubleEndedIterator where T: rt::Value { a }
fn BagIter_is_ExactSizeIterator<'a, T>(a: rt::collections::BagIter<'a, T>) -> impl ExactSizeIterator where T: rt::Value { a }
fn BagIter_is_FusedIterator<'a, T>(a: rt::collections::BagIter<'a, T>) -> impl std::iter::FusedIterator where T: rt::Value { a }
fn BagIter_is_Iterator<'a, T>(a: rt::collections::BagIter<'a, T>) -> impl Iterator<Item = &'a T> where T: rt::Value { a }
fn BagIter_is_RefUnwindSafe<'a, T>(a: rt::collections::BagIter<'a, T>) -> impl std::panic::RefUnwindSafe where T: rt::Value, T: std::panic::RefUnwindSafe { a }
fn BagIter_is_Send<'a, T>(a: rt::collections::BagIter<'a, T>) -> impl Send where T: rt::Value { a }
fn BagIter_is_Sync<'a, T>(a: rt::collections::BagIter<'a, T>) -> impl Sync where T: rt::Value { a }
fn BagIter_is_Unpin<'a, T>(a: rt::collections::BagIter<'a, T>) -> impl Unpin where T: rt::Value { a }
fn BagIter_is_UnwindSafe<'a, T>(a: rt::collections::BagIter<'a, T>) -> impl std::panic::UnwindSafe where T: rt::Value, T: std::panic::RefUnwindSafe { a }
fn Bag_clear<'this, T>(a: &'this mut rt::Bag<T>) where T: rt::Value { <rt::Bag<T>>::clear(a) }
fn Bag_contains<'this, T>(a: &'this rt::Bag<T>, b: &T) -> bool where T: rt::Value { <rt::Bag<T>>::contains::<T>(a, b) }
fn Bag_count<'this, T>(a: &'this rt::Bag<T>, b: &T) -> usize where T: rt::Value { <rt::Bag<T>>::count::<T>(a, b) }
fn Bag_distinct<'this, T>(a: &'this rt::Bag<T>) -> rt::collections::Keys<'this, T, usize> where T: rt::Value { <rt::Bag<T>>::distinct(a) }
fn Bag_insert<'this, T>(a: &'this mut rt::Bag<T>, b: T) where T: rt::Value { <rt::Bag<T>>::insert(a, b) }
fn Bag_is_Clone<T>(a: rt::Bag<T>) -> impl Clone where T: Clone { a }
fn Bag_is_Debug<T>(a: rt::Bag<T>) -> impl std::fmt::Debug where T: rt::Value { a }
fn Bag_is_Default<T>(a: rt::Bag<T>) -> impl Default { a }
fn Bag_is_Deserialize<'de, T>(a: rt::Bag<T>) -> impl serde::de::Deserialize<'de> where T: rt::Value + serde::de::Deserialize<'de> { a }
fn Bag_is_Eq<T>(a: rt::Bag<T>) -> impl Eq where T: rt::Value + Eq { a }
fn Bag_is_Extend<'a, T>(a: rt::Bag<T>) -> impl Extend<&'a T> where T: rt::Value { a }
fn Bag_is_Extend_2<T>(a: rt::Bag<T>) -> impl Extend<T> where T: rt::Value { a }
fn Bag_is_From<T, const N: usize>(a: rt::Bag<T>) -> impl From<[T; N]> where T: rt::Value { a }
fn Bag_is_FromIterator<T>(a: rt::Bag<T>) -> impl FromIterator<T> where T: rt::Value { a }
fn Bag_is_Hash<T>(a: rt::Bag<T>) -> impl std::hash::Hash where T: rt::Value { a }
fn Bag_is_IntoIterator<'a, T>(a: &'a rt::Bag<T>) -> impl IntoIterator<Item = &'a T, IntoIter = rt::collections::BagIter<'a, T>> where T: rt::Value { a }
fn Bag_is_IntoIterator_2<T>(a: rt::Bag<T>) -> impl IntoIterator<Item = T, IntoIter = rt::collections::BagIntoIter<T>> where T: rt::Value { a }
fn Bag_is_Ord<T>(a: rt::Bag<T>) -> impl Ord where T: rt::Value { a }
fn Bag_is_PartialEq<T>(a: rt::Bag<T>) -> impl PartialEq where T: rt::Value { a }
fn Bag_is_PartialOrd<T>(a: rt::Bag<T>) -> impl PartialOrd where T: rt::Value + Ord { a }
fn Bag_is_RefUnwindSafe<T>(a: rt::Bag<T>) -> impl std::panic::RefUnwindSafe where T: std::panic::RefUnwindSafe { a }
fn Bag_is_Send<T>(a: rt::Bag<T>) -> impl Send where T: Sync + Send { a }
fn Bag_is_Serialize<T>(a: rt::Bag<T>) -> impl serde::ser::Serialize where T: rt::Value + serde::ser::Serialize { a }
fn Bag_is_Sync<T>(a: rt::Bag<T>) -> impl Sync where T: Sync + Send { a }
fn Bag_is_Unpin<T>(a: rt::Bag<T>) -> impl Unpin where T: Unpin { a }
fn Bag_is_UnwindSafe<T>(a: rt::Bag<T>) -> impl std::panic::UnwindSafe where T: std::panic::RefUnwindSafe + std::panic::UnwindSafe { a }
fn Bag_is_Value<T>(a: rt::Bag<T>) -> impl rt::Value where T: rt::Value { a }
fn Bag_is_empty<'this, T>(a: &'this rt::Bag<T>) -> bool where T: rt::Value { <rt::Bag<T>>::is_empty(a) }
fn Bag_iter<'this, T>(a: &'this rt::Bag<T>) -> rt::collections::BagIter<'this, T> where T: rt::Value { <rt::Bag<T>>::iter(a) }
fn Bag_len<'this, T>(a: &'this rt::Bag<T>) -> usize where T: rt::Value { <rt::Bag<T>>::len(a) }
const fn Bag_new<T>() -> rt::Bag<T> { <rt::Bag<T>>::new() }
fn Bag_range<'this, T>(a: &'this rt::Bag<T>, b: impl std::ops::RangeBounds<T>) -> impl DoubleEndedIterator<Item = &'this T> where T: rt::Value { <rt::Bag<T>>::range(a, b) }
fn Bag_remove<'this, T>(a: &'this mut rt::Bag<T>, b: &T) -> bool where T: rt::Value { <rt::Bag<T>>::remove::<T>(a, b) }
fn Bag_retain<'this, T>(a: &'this mut rt::Bag<T>, b: impl FnMut(&T) -> bool) where T: rt::Value { <rt::Bag<T>>::retain(a, b) }
fn BehaviourError_Constant_cause(a: &rt::BehaviourError) -> Option<[&String; 1]> { match a { rt::BehaviourError::Constant { cause: b, .. } => Some([b]), _ => None } }
fn BehaviourError_Constant_name(a: &rt::BehaviourError) -> Option<[&String; 1]> { match a { rt::BehaviourError::Constant { name: b, .. } => Some([b]), _ => None } }
fn BehaviourError_Io_file(a: &rt::BehaviourError) -> Option<[&String; 1]> { match a { rt::BehaviourError::Io { file: b, .. } => Some([b]), _ => None } }
fn BehaviourError_Io_source(a: &rt::BehaviourError) -> Option<[&std::io::Error; 1]> { match a { rt::BehaviourError::Io { source: b, .. } => Some([b]), _ => None } }
fn BehaviourError_OtherSpec_given(a: &rt::BehaviourError) -> Option<[&&'static str; 1]> { match a { rt::BehaviourError::OtherSpec { given: b, .. } => Some([b]), _ => None } }
fn BehaviourError_OtherSpec_saved(a: &rt::BehaviourError) -> Option<[&String; 1]> { match a { rt::BehaviourError::OtherSpec { saved: b, .. } => Some([b]), _ => None } }
fn BehaviourError_Unreadable_cause(a: &rt::BehaviourError) -> Option<[&String; 1]> { match a { rt::BehaviourError::Unreadable { cause: b, .. } => Some([b]), _ => None } }
fn BehaviourError_Unreadable_file(a: &rt::BehaviourError) -> Option<[&String; 1]> { match a { rt::BehaviourError::Unreadable { file: b, .. } => Some([b]), _ => None } }
fn BehaviourError_is_Debug(a: rt::BehaviourError) -> impl std::fmt::Debug { a }
fn BehaviourError_is_Display(a: rt::BehaviourError) -> impl std::fmt::Display { a }
fn BehaviourError_is_Error(a: rt::BehaviourError) -> impl std::error::Error { a }
fn BehaviourError_is_Send(a: rt::BehaviourError) -> impl Send { a }
fn BehaviourError_is_Sync(a: rt::BehaviourError) -> impl Sync { a }
fn BehaviourError_is_Unpin(a: rt::BehaviourError) -> impl Unpin { a }
fn Behaviour_from_steps<M>(a: impl IntoIterator<Item = M::Step>) -> rt::Behaviour where M: rt::Model { <rt::Behaviour>::from_steps::<M>(a) }
fn Behaviour_is_Clone(a: rt::Behaviour) -> impl Clone { a }
fn Behaviour_is_Debug(a: rt::Behaviour) -> impl std::fmt::Debug { a }
fn Behaviour_is_Display(a: rt::Behaviour) -> impl std::fmt::Display { a }
fn Behaviour_is_Eq(a: rt::Behaviour) -> impl Eq { a }
fn Behaviour_is_FromStr(a: rt::Behaviour) -> impl std::str::FromStr<Err = rt::BehaviourError> { a }
fn Behaviour_is_PartialEq(a: rt::Behaviour) -> impl PartialEq { a }
fn Behaviour_is_RefUnwindSafe(a: rt::Behaviour) -> impl std::panic::RefUnwindSafe { a }
fn Behaviour_is_Send(a: rt::Behaviour) -> impl Send { a }
fn Behaviour_is_Sync(a: rt::Behaviour) -> impl Sync { a }
fn Behaviour_is_Unpin(a: rt::Behaviour) -> impl Unpin { a }
fn Behaviour_is_UnwindSafe(a: rt::Behaviour) -> impl std::panic::UnwindSafe { a }
fn Behaviour_load(a: impl AsRef<std::path::Path>) -> Result<rt::Behaviour, rt::BehaviourError> { <rt::Behaviour>::load(a) }
fn Behaviour_save<'this>(a: &'this rt::Behaviour, b: impl AsRef<std::path::Path>) -> Result<(), rt::BehaviourError> { <rt::Behaviour>::save(a, b) }
fn Behaviour_spec<'this, M>(a: &'this rt::Behaviour) -> Result<M, rt::BehaviourError> where M: rt::Model { <rt::Behaviour>::spec::<M>(a) }
fn Box_is_Value<T>(a: Box<T>) -> impl rt::Value where T: rt::Value { a }
fn C_is_VectorClock<N, C>(a: C) -> impl rt::VectorClock<N> where C: rt::VectorClock<N> { a }
fn CheckError_Assumption_condition(a: &rt::CheckError) -> Option<[&&'static str; 1]> { match a { rt::CheckError::Assumption { condition: b, .. } => Some([b]), _ => None } }
fn CheckError_Assumption_file(a: &rt::CheckError) -> Option<[&&'static str; 1]> { match a { rt::CheckError::Assumption { file: b, .. } => Some([b]), _ => None } }
fn CheckError_Assumption_line(a: &rt::CheckError) -> Option<[&u32; 1]> { match a { rt::CheckError::Assumption { line: b, .. } => Some([b]), _ => None } }
fn CheckError_Checkpoint_cause(a: &rt::CheckError) -> Option<[&String; 1]> { match a { rt::CheckError::Checkpoint { cause: b, .. } => Some([b]), _ => None } }
fn CheckError_Checkpoint_path(a: &rt::CheckError) -> Option<[&std::path::PathBuf; 1]> { match a { rt::CheckError::Checkpoint { path: b, .. } => Some([b]), _ => None } }
fn CheckError_Storage_cause(a: &rt::CheckError) -> Option<[&String; 1]> { match a { rt::CheckError::Storage { cause: b, .. } => Some([b]), _ => None } }
fn CheckError_Storage_path(a: &rt::CheckError) -> Option<[&std::path::PathBuf; 1]> { match a { rt::CheckError::Storage { path: b, .. } => Some([b]), _ => None } }
fn CheckError_UnknownProperty_known(a: &rt::CheckError) -> Option<[&Vec<&'static str>; 1]> { match a { rt::CheckError::UnknownProperty { known: b, .. } => Some([b]), _ => None } }
fn CheckError_UnknownProperty_name(a: &rt::CheckError) -> Option<[&String; 1]> { match a { rt::CheckError::UnknownProperty { name: b, .. } => Some([b]), _ => None } }
fn CheckError_is_Clone(a: rt::CheckError) -> impl Clone { a }
fn CheckError_is_Debug(a: rt::CheckError) -> impl std::fmt::Debug { a }
fn CheckError_is_Display(a: rt::CheckError) -> impl std::fmt::Display { a }
fn CheckError_is_Eq(a: rt::CheckError) -> impl Eq { a }
fn CheckError_is_Error(a: rt::CheckError) -> impl std::error::Error { a }
fn CheckError_is_PartialEq(a: rt::CheckError) -> impl PartialEq { a }
fn CheckError_is_RefUnwindSafe(a: rt::CheckError) -> impl std::panic::RefUnwindSafe { a }
fn CheckError_is_Send(a: rt::CheckError) -> impl Send { a }
fn CheckError_is_Sync(a: rt::CheckError) -> impl Sync { a }
fn CheckError_is_Unpin(a: rt::CheckError) -> impl Unpin { a }
fn CheckError_is_UnwindSafe(a: rt::CheckError) -> impl std::panic::UnwindSafe { a }
fn CheckReport_assert_no_violation<'this, M>(a: &'this rt::CheckReport<M>) where M: rt::Model { <rt::CheckReport<M>>::assert_no_violation(a) }
fn CheckReport_assert_ok<'this, M>(a: &'this rt::CheckReport<M>) where M: rt::Model { <rt::CheckReport<M>>::assert_ok(a) }
fn CheckReport_assert_violates<'this, M>(a: &'this rt::CheckReport<M>, b: &str) where M: rt::Model { <rt::CheckReport<M>>::assert_violates(a, b) }
fn CheckReport_behaviour<'this, M>(a: &'this rt::CheckReport<M>) -> Option<rt::Behaviour> where M: rt::Model { <rt::CheckReport<M>>::behaviour(a) }
fn CheckReport_collision_chance<'this, M>(a: &'this rt::CheckReport<M>) -> f64 where M: rt::Model { <rt::CheckReport<M>>::collision_chance(a) }
fn CheckReport_counterexample<'this, M>(a: &'this rt::CheckReport<M>) -> Option<&'this rt::Counterexample<M>> where M: rt::Model { <rt::CheckReport<M>>::counterexample(a) }
fn CheckReport_coverage<'this, M>(a: &'this rt::CheckReport<M>) -> impl Iterator<Item = (String, u64)> where M: rt::Model { <rt::CheckReport<M>>::coverage(a) }
fn CheckReport_depth<'this, M>(a: &'this rt::CheckReport<M>) -> usize where M: rt::Model { <rt::CheckReport<M>>::depth(a) }
fn CheckReport_distinct_states<'this, M>(a: &'this rt::CheckReport<M>) -> u64 where M: rt::Model { <rt::CheckReport<M>>::distinct_states(a) }
fn CheckReport_is_Clone<M>(a: rt::CheckReport<M>) -> impl Clone where M: Clone + rt::Model { a }
fn CheckReport_is_Debug<M>(a: rt::CheckReport<M>) -> impl std::fmt::Debug where M: rt::Model { a }
fn CheckReport_is_Display<M>(a: rt::CheckReport<M>) -> impl std::fmt::Display where M: rt::Model { a }
fn CheckReport_is_RefUnwindSafe(a: rt::CheckReport<crate::sample::Spec>) -> impl std::panic::RefUnwindSafe { a }
fn CheckReport_is_Send(a: rt::CheckReport<crate::sample::Spec>) -> impl Send { a }
fn CheckReport_is_Sync(a: rt::CheckReport<crate::sample::Spec>) -> impl Sync { a }
fn CheckReport_is_Unpin(a: rt::CheckReport<crate::sample::Spec>) -> impl Unpin { a }
fn CheckReport_is_UnwindSafe(a: rt::CheckReport<crate::sample::Spec>) -> impl std::panic::UnwindSafe { a }
fn CheckReport_properties<'this, M>(a: &'this rt::CheckReport<M>) -> impl Iterator<Item = (&'static str, rt::PropertyVerdict)> where M: rt::Model { <rt::CheckReport<M>>::properties(a) }
fn CheckReport_seed<'this, M>(a: &'this rt::CheckReport<M>) -> Option<u64> where M: rt::Model { <rt::CheckReport<M>>::seed(a) }
fn CheckReport_to_itf<'this, M>(a: &'this rt::CheckReport<M>) -> Option<String> where M: rt::Model { <rt::CheckReport<M>>::to_itf(a) }
fn CheckReport_verdict<'this, M>(a: &'this rt::CheckReport<M>) -> &'this rt::Verdict where M: rt::Model { <rt::CheckReport<M>>::verdict(a) }
fn CheckReport_warnings<'this, M>(a: &'this rt::CheckReport<M>) -> &'this [rt::Warning] where M: rt::Model { <rt::CheckReport<M>>::warnings(a) }
fn Checker_bounded_liveness<'a, M>(a: rt::Checker<'a, M>, b: bool) -> rt::Checker<'a, M> where M: rt::Model { <rt::Checker<'a, M>>::bounded_liveness(a, b) }
fn Checker_checkpoint_every<'a, M>(a: rt::Checker<'a, M>, b: std::time::Duration) -> rt::Checker<'a, M> where M: rt::Model { <rt::Checker<'a, M>>::checkpoint_every(a, b) }
fn Checker_deadlock<'a, M>(a: rt::Checker<'a, M>, b: bool) -> rt::Checker<'a, M> where M: rt::Model { <rt::Checker<'a, M>>::deadlock(a, b) }
fn Checker_exact<'a, M>(a: rt::Checker<'a, M>, b: bool) -> rt::Checker<'a, M> where M: rt::Model { <rt::Checker<'a, M>>::exact(a, b) }
fn Checker_is_Unpin<'a>(a: rt::Checker<'a, crate::sample::Spec>) -> impl Unpin { a }
fn Checker_max_depth<'a, M>(a: rt::Checker<'a, M>, b: usize) -> rt::Checker<'a, M> where M: rt::Model { <rt::Checker<'a, M>>::max_depth(a, b) }
fn Checker_max_loop_turns<'a, M>(a: rt::Checker<'a, M>, b: u64) -> rt::Checker<'a, M> where M: rt::Model { <rt::Checker<'a, M>>::max_loop_turns(a, b) }
fn Checker_max_memory<'a, M>(a: rt::Checker<'a, M>, b: u64) -> rt::Checker<'a, M> where M: rt::Model { <rt::Checker<'a, M>>::max_memory(a, b) }
fn Checker_max_paths<'a, M>(a: rt::Checker<'a, M>, b: u64) -> rt::Checker<'a, M> where M: rt::Model { <rt::Checker<'a, M>>::max_paths(a, b) }
fn Checker_max_state_growth<'a, M>(a: rt::Checker<'a, M>, b: usize) -> rt::Checker<'a, M> where M: rt::Model { <rt::Checker<'a, M>>::max_state_growth(a, b) }
fn Checker_max_states<'a, M>(a: rt::Checker<'a, M>, b: u64) -> rt::Checker<'a, M> where M: rt::Model { <rt::Checker<'a, M>>::max_states(a, b) }
fn Checker_max_time<'a, M>(a: rt::Checker<'a, M>, b: std::time::Duration) -> rt::Checker<'a, M> where M: rt::Model { <rt::Checker<'a, M>>::max_time(a, b) }
fn Checker_only<'a, M>(a: rt::Checker<'a, M>, b: impl IntoIterator<Item: AsRef<str>>) -> rt::Checker<'a, M> where M: rt::Model { <rt::Checker<'a, M>>::only(a, b) }
fn Checker_refines<'a, M, A>(a: rt::Checker<'a, M>, b: A, c: impl Fn(&M::State) -> A::State + Sync + 'a) -> rt::Checker<'a, M> where M: rt::Model, A: rt::Model { <rt::Checker<'a, M>>::refines::<A>(a, b, c) }
fn Checker_refines_with_fairness<'a, M, A>(a: rt::Checker<'a, M>, b: A, c: impl Fn(&M::State) -> A::State + Sync + 'a) -> rt::Checker<'a, M> where M: rt::Model, A: rt::Model { <rt::Checker<'a, M>>::refines_with_fairness::<A>(a, b, c) }
fn Checker_resume<'a, M>(a: rt::Checker<'a, M>, b: bool) -> rt::Checker<'a, M> where M: rt::Model { <rt::Checker<'a, M>>::resume(a, b) }
fn Checker_run<'a, M>(a: rt::Checker<'a, M>) -> rt::CheckReport<M> where M: rt::Model { <rt::Checker<'a, M>>::run(a) }
fn Checker_symmetry<'a, M>(a: rt::Checker<'a, M>, b: bool) -> rt::Checker<'a, M> where M: rt::Model { <rt::Checker<'a, M>>::symmetry(a, b) }
fn Checker_threads<'a, M>(a: rt::Checker<'a, M>, b: usize) -> rt::Checker<'a, M> where M: rt::Model { <rt::Checker<'a, M>>::threads(a, b) }
fn Checker_view<'a, M, V>(a: rt::Checker<'a, M>, b: impl Fn(&M::State) -> V + Sync + 'a) -> rt::Checker<'a, M> where M: rt::Model, V: rt::Value { <rt::Checker<'a, M>>::view::<V>(a, b) }
fn Checker_work_dir<'a, M>(a: rt::Checker<'a, M>, b: impl Into<std::path::PathBuf>) -> rt::Checker<'a, M> where M: rt::Model { <rt::Checker<'a, M>>::work_dir(a, b) }
fn Clock_get<'this, N>(a: &'this rt::Clock<N>, b: &N) -> u64 where N: Ord + Clone { <rt::Clock<N>>::get(a, b) }
fn Clock_is_Clone<N>(a: rt::Clock<N>) -> impl Clone where N: Clone { a }
fn Clock_is_Debug<N>(a: rt::Clock<N>) -> impl std::fmt::Debug where N: std::fmt::Debug { a }
fn Clock_is_Default<N>(a: rt::Clock<N>) -> impl Default { a }
fn Clock_is_Deserialize<'de, N>(a: rt::Clock<N>) -> impl serde::de::Deserialize<'de> where N: Ord + serde::de::DeserializeOwned { a }
fn Clock_is_Eq<N>(a: rt::Clock<N>) -> impl Eq where N: Eq { a }
fn Clock_is_Hash<N>(a: rt::Clock<N>) -> impl std::hash::Hash where N: std::hash::Hash { a }
fn Clock_is_PartialEq<N>(a: rt::Clock<N>) -> impl PartialEq where N: PartialEq { a }
fn Clock_is_RefUnwindSafe<N>(a: rt::Clock<N>) -> impl std::panic::RefUnwindSafe where N: std::panic::RefUnwindSafe { a }
fn Clock_is_Send<N>(a: rt::Clock<N>) -> impl Send where N: Send { a }
fn Clock_is_Serialize<N>(a: rt::Clock<N>) -> impl serde::ser::Serialize where N: serde::ser::Serialize { a }
fn Clock_is_Sync<N>(a: rt::Clock<N>) -> impl Sync where N: Sync { a }
fn Clock_is_Unpin<N>(a: rt::Clock<N>) -> impl Unpin { a }
fn Clock_is_UnwindSafe<N>(a: rt::Clock<N>) -> impl std::panic::UnwindSafe where N: std::panic::RefUnwindSafe { a }
fn Clock_merge<'this, N>(a: &'this mut rt::Clock<N>, b: &rt::Clock<N>) where N: Ord + Clone { <rt::Clock<N>>::merge(a, b) }
const fn Clock_new<N>() -> rt::Clock<N> { <rt::Clock<N>>::new() }
fn Clock_tick<'this, N>(a: &'this mut rt::Clock<N>, b: N) -> rt::Clock<N> where N: Ord + Clone { <rt::Clock<N>>::tick(a, b) }
fn CounterOp_is_Clone(a: rt::history::objects::CounterOp) -> impl Clone { a }
fn CounterOp_is_Debug(a: rt::history::objects::CounterOp) -> impl std::fmt::Debug { a }
fn CounterOp_is_Eq(a: rt::history::objects::CounterOp) -> impl Eq { a }
fn CounterOp_is_Ord(a: rt::history::objects::CounterOp) -> impl Ord { a }
fn CounterOp_is_PartialEq(a: rt::history::objects::CounterOp) -> impl PartialEq { a }
fn CounterOp_is_PartialOrd(a: rt::history::objects::CounterOp) -> impl PartialOrd { a }
fn CounterOp_is_RefUnwindSafe(a: rt::history::objects::CounterOp) -> impl std::panic::RefUnwindSafe { a }
fn CounterOp_is_Send(a: rt::history::objects::CounterOp) -> impl Send { a }
fn CounterOp_is_Sync(a: rt::history::objects::CounterOp) -> impl Sync { a }
fn CounterOp_is_Unpin(a: rt::history::objects::CounterOp) -> impl Unpin { a }
fn CounterOp_is_UnwindSafe(a: rt::history::objects::CounterOp) -> impl std::panic::UnwindSafe { a }
fn CounterOp_is_Value(a: rt::history::objects::CounterOp) -> impl rt::Value { a }
fn Counter_is_Clone(a: rt::history::objects::Counter) -> impl Clone { a }
fn Counter_is_Copy(a: rt::history::objects::Counter) -> impl Copy { a }
fn Counter_is_Debug(a: rt::history::objects::Counter) -> impl std::fmt::Debug { a }
fn Counter_is_Default(a: rt::history::objects::Counter) -> impl Default { a }
fn Counter_is_Object(a: rt::history::objects::Counter) -> impl rt::history::Object<Op = rt::history::objects::CounterOp, Ret = Option<i64>, State = i64> { a }
fn Counter_is_RefUnwindSafe(a: rt::history::objects::Counter) -> impl std::panic::RefUnwindSafe { a }
fn Counter_is_Send(a: rt::history::objects::Counter) -> impl Send { a }
fn Counter_is_Sync(a: rt::history::objects::Counter) -> impl Sync { a }
fn Counter_is_Unpin(a: rt::history::objects::Counter) -> impl Unpin { a }
fn Counter_is_UnwindSafe(a: rt::history::objects::Counter) -> impl std::panic::UnwindSafe { a }
fn Counterexample_cycle_start<'this, M>(a: &'this rt::Counterexample<M>) -> Option<usize> where M: rt::Model { <rt::Counterexample<M>>::cycle_start(a) }
fn Counterexample_is_Clone<M>(a: rt::Counterexample<M>) -> impl Clone where M: Clone + rt::Model, M::State: Clone, M::Step: Clone { a }
fn Counterexample_is_Debug<M>(a: rt::Counterexample<M>) -> impl std::fmt::Debug where M: std::fmt::Debug + rt::Model, M::State: std::fmt::Debug, M::Step: std::fmt::Debug { a }
fn Counterexample_is_Display<M>(a: rt::Counterexample<M>) -> impl std::fmt::Display where M: rt::Model { a }
fn Counterexample_is_RefUnwindSafe(a: rt::Counterexample<crate::sample::Spec>) -> impl std::panic::RefUnwindSafe { a }
fn Counterexample_is_Send(a: rt::Counterexample<crate::sample::Spec>) -> impl Send { a }
fn Counterexample_is_Sync(a: rt::Counterexample<crate::sample::Spec>) -> impl Sync { a }
fn Counterexample_is_Unpin(a: rt::Counterexample<crate::sample::Spec>) -> impl Unpin { a }
fn Counterexample_is_UnwindSafe(a: rt::Counterexample<crate::sample::Spec>) -> impl std::panic::UnwindSafe { a }
fn Counterexample_states<'this, M>(a: &'this rt::Counterexample<M>) -> &'this [M::State] where M: rt::Model { <rt::Counterexample<M>>::states(a) }
fn Counterexample_steps<'this, M>(a: &'this rt::Counterexample<M>) -> &'this [M::Step] where M: rt::Model { <rt::Counterexample<M>>::steps(a) }
fn DotError_TooLarge_counted(a: &rt::DotError) -> Option<[&&'static str; 1]> { match a { rt::DotError::TooLarge { counted: b, .. } => Some([b]), _ => None } }
fn DotError_TooLarge_limit(a: &rt::DotError) -> Option<[&usize; 1]> { match a { rt::DotError::TooLarge { limit: b, .. } => Some([b]), _ => None } }
fn DotError_is_Clone(a: rt::DotError) -> impl Clone { a }
fn DotError_is_Debug(a: rt::DotError) -> impl std::fmt::Debug { a }
fn DotError_is_Display(a: rt::DotError) -> impl std::fmt::Display { a }
fn DotError_is_Eq(a: rt::DotError) -> impl Eq { a }
fn DotError_is_Error(a: rt::DotError) -> impl std::error::Error { a }
fn DotError_is_PartialEq(a: rt::DotError) -> impl PartialEq { a }
fn DotError_is_RefUnwindSafe(a: rt::DotError) -> impl std::panic::RefUnwindSafe { a }
fn DotError_is_Send(a: rt::DotError) -> impl Send { a }
fn DotError_is_Sync(a: rt::DotError) -> impl Sync { a }
fn DotError_is_Unpin(a: rt::DotError) -> impl Unpin { a }
fn DotError_is_UnwindSafe(a: rt::DotError) -> impl std::panic::UnwindSafe { a }
fn DriveReport_assert_accepted<'this, M>(a: &'this rt::DriveReport<M>) where M: rt::Model { <rt::DriveReport<M>>::assert_accepted(a) }
fn DriveReport_assert_rejected<'this, M>(a: &'this rt::DriveReport<M>) where M: rt::Model { <rt::DriveReport<M>>::assert_rejected(a) }
fn DriveReport_assert_violates<'this, M>(a: &'this rt::DriveReport<M>, b: &str) where M: rt::Model { <rt::DriveReport<M>>::assert_violates(a, b) }
fn DriveReport_behaviour<'this, M>(a: &'this rt::DriveReport<M>) -> Option<rt::Behaviour> where M: rt::Model { <rt::DriveReport<M>>::behaviour(a) }
fn DriveReport_coverage<'this, M>(a: &'this rt::DriveReport<M>) -> impl Iterator<Item = (String, u64)> where M: rt::Model { <rt::DriveReport<M>>::coverage(a) }
fn DriveReport_is_Clone<M>(a: rt::DriveReport<M>) -> impl Clone where M: Clone + rt::Model { a }
fn DriveReport_is_Debug<M>(a: rt::DriveReport<M>) -> impl std::fmt::Debug where M: rt::Model { a }
fn DriveReport_is_Display<M>(a: rt::DriveReport<M>) -> impl std::fmt::Display where M: rt::Model { a }
fn DriveReport_is_RefUnwindSafe(a: rt::DriveReport<crate::sample::Spec>) -> impl std::panic::RefUnwindSafe { a }
fn DriveReport_is_Send(a: rt::DriveReport<crate::sample::Spec>) -> impl Send { a }
fn DriveReport_is_Sync(a: rt::DriveReport<crate::sample::Spec>) -> impl Sync { a }
fn DriveReport_is_Unpin(a: rt::DriveReport<crate::sample::Spec>) -> impl Unpin { a }
fn DriveReport_is_UnwindSafe(a: rt::DriveReport<crate::sample::Spec>) -> impl std::panic::UnwindSafe { a }
fn DriveReport_property<'this, M>(a: &'this rt::DriveReport<M>) -> Option<&'static str> where M: rt::Model { <rt::DriveReport<M>>::property(a) }
fn DriveReport_seed<'this, M>(a: &'this rt::DriveReport<M>) -> Option<u64> where M: rt::Model { <rt::DriveReport<M>>::seed(a) }
fn DriveReport_steps<'this, M>(a: &'this rt::DriveReport<M>) -> Vec<M::Step> where M: rt::Model { <rt::DriveReport<M>>::steps(a) }
fn DriveReport_to_itf<'this, M>(a: &'this rt::DriveReport<M>) -> Option<String> where M: rt::Model { <rt::DriveReport<M>>::to_itf(a) }
fn DriveReport_to_test<'this, M>(a: &'this rt::DriveReport<M>) -> Option<String> where M: rt::Model { <rt::DriveReport<M>>::to_test(a) }
fn DriveReport_transitions_covered<'this, M>(a: &'this rt::DriveReport<M>) -> Option<u64> where M: rt::Model { <rt::DriveReport<M>>::transitions_covered(a) }
fn DriveReport_verdict<'this, M>(a: &'this rt::DriveReport<M>) -> rt::LogVerdict where M: rt::Model { <rt::DriveReport<M>>::verdict(a) }
fn Entry_and_modify<'a, K, V>(a: rt::collections::Entry<'a, K, V>, b: impl FnOnce(&mut V)) -> rt::collections::Entry<'a, K, V> where K: rt::Value, V: Clone { <rt::collections::Entry<'a, K, V>>::and_modify(a, b) }
fn Entry_is_RefUnwindSafe<'a, K, V>(a: rt::collections::Entry<'a, K, V>) -> impl std::panic::RefUnwindSafe where K: std::panic::RefUnwindSafe, V: std::panic::RefUnwindSafe { a }
fn Entry_is_Send<'a, K, V>(a: rt::collections::Entry<'a, K, V>) -> impl Send where K: Send + Sync, V: Sync + Send { a }
fn Entry_is_Sync<'a, K, V>(a: rt::collections::Entry<'a, K, V>) -> impl Sync where K: Sync + Send, V: Sync + Send { a }
fn Entry_is_Unpin<'a, K, V>(a: rt::collections::Entry<'a, K, V>) -> impl Unpin where K: Unpin { a }
fn Entry_is_whole<'a, K, V>(a: rt::collections::Entry<'a, K, V>) { let (rt::collections::Entry::Vacant { .. } | rt::collections::Entry::Occupied { .. }) = a; }
fn Entry_key<'this, 'a, K, V>(a: &'this rt::collections::Entry<'a, K, V>) -> &'this K where K: rt::Value, V: Clone { <rt::collections::Entry<'a, K, V>>::key(a) }
fn Entry_or_default<'a, K, V>(a: rt::collections::Entry<'a, K, V>) -> &'a mut V where K: rt::Value, V: Clone, V: Default { <rt::collections::Entry<'a, K, V>>::or_default(a) }
fn Entry_or_insert<'a, K, V>(a: rt::collections::Entry<'a, K, V>, b: V) -> &'a mut V where K: rt::Value, V: Clone { <rt::collections::Entry<'a, K, V>>::or_insert(a, b) }
fn Entry_or_insert_with<'a, K, V>(a: rt::collections::Entry<'a, K, V>, b: impl FnOnce() -> V) -> &'a mut V where K: rt::Value, V: Clone { <rt::collections::Entry<'a, K, V>>::or_insert_with(a, b) }
fn Entry_or_insert_with_key<'a, K, V>(a: rt::collections::Entry<'a, K, V>, b: impl FnOnce(&K) -> V) -> &'a mut V where K: rt::Value, V: Clone { <rt::collections::Entry<'a, K, V>>::or_insert_with_key(a, b) }
fn HistoryChecker_count_orders<'this, 'a, O>(a: &'this rt::history::HistoryChecker<'a, O>) -> Result<u64, rt::Limit> where O: rt::history::Object { <rt::history::HistoryChecker<'a, O>>::count_orders(a) }
fn HistoryChecker_is_Debug<'this, O>(a: rt::history::HistoryChecker<'this, O>) -> impl std::fmt::Debug where O: rt::history::Object { a }
fn HistoryChecker_is_RefUnwindSafe<'a, O>(a: rt::history::HistoryChecker<'a, O>) -> impl std::panic::RefUnwindSafe where O: rt::history::Object, O: std::panic::RefUnwindSafe, <O as rt::history::Object>::Op: std::panic::RefUnwindSafe, <O as rt::history::Object>::Ret: std::panic::RefUnwindSafe { a }
fn HistoryChecker_is_Send<'a, O>(a: rt::history::HistoryChecker<'a, O>) -> impl Send where O: rt::history::Object { a }
fn HistoryChecker_is_Sync<'a, O>(a: rt::history::HistoryChecker<'a, O>) -> impl Sync where O: rt::history::Object { a }
fn HistoryChecker_is_Unpin<'a, O>(a: rt::history::HistoryChecker<'a, O>) -> impl Unpin where O: rt::history::Object { a }
fn HistoryChecker_is_UnwindSafe<'a, O>(a: rt::history::HistoryChecker<'a, O>) -> impl std::panic::UnwindSafe where O: rt::history::Object, O: std::panic::RefUnwindSafe, <O as rt::history::Object>::Op: std::panic::RefUnwindSafe, <O as rt::history::Object>::Ret: std::panic::RefUnwindSafe { a }
fn HistoryChecker_max_memory<'a, O>(a: rt::history::HistoryChecker<'a, O>, b: u64) -> rt::history::HistoryChecker<'a, O> where O: rt::history::Object { <rt::history::HistoryChecker<'a, O>>::max_memory(a, b) }
fn HistoryChecker_max_time<'a, O>(a: rt::history::HistoryChecker<'a, O>, b: std::time::Duration) -> rt::history::HistoryChecker<'a, O> where O: rt::history::Object { <rt::history::HistoryChecker<'a, O>>::max_time(a, b) }
fn HistoryChecker_orders<'this, 'a, O>(a: &'this rt::history::HistoryChecker<'a, O>) -> Result<Vec<Vec<usize>>, rt::Limit> where O: rt::history::Object { <rt::history::HistoryChecker<'a, O>>::orders(a) }
fn HistoryChecker_run<'this, 'a, O>(a: &'this rt::history::HistoryChecker<'a, O>) -> rt::history::HistoryReport where O: rt::history::Object { <rt::history::HistoryChecker<'a, O>>::run(a) }
fn HistoryChecker_sequential<'a, O>(a: rt::history::HistoryChecker<'a, O>, b: bool) -> rt::history::HistoryChecker<'a, O> where O: rt::history::Object { <rt::history::HistoryChecker<'a, O>>::sequential(a, b) }
fn HistoryChecker_shrink<'a, O>(a: rt::history::HistoryChecker<'a, O>, b: bool) -> rt::history::HistoryChecker<'a, O> where O: rt::history::Object { <rt::history::HistoryChecker<'a, O>>::shrink(a, b) }
fn HistoryChecker_threads<'a, O>(a: rt::history::HistoryChecker<'a, O>, b: usize) -> rt::history::HistoryChecker<'a, O> where O: rt::history::Object { <rt::history::HistoryChecker<'a, O>>::threads(a, b) }
fn HistoryRecorder_call<'this, Op, Ret>(a: &'this rt::history::HistoryRecorder<Op, Ret>, b: usize, c: Op) -> rt::history::OpenCall<'this, Op, Ret> { <rt::history::HistoryRecorder<Op, Ret>>::call(a, b, c) }
fn HistoryRecorder_into_history<Op, Ret>(a: rt::history::HistoryRecorder<Op, Ret>) -> rt::history::History<Op, Ret> { <rt::history::HistoryRecorder<Op, Ret>>::into_history(a) }
fn HistoryRecorder_is_Debug<Op, Ret>(a: rt::history::HistoryRecorder<Op, Ret>) -> impl std::fmt::Debug where Op: std::fmt::Debug, Ret: std::fmt::Debug { a }
fn HistoryRecorder_is_Default<Op, Ret>(a: rt::history::HistoryRecorder<Op, Ret>) -> impl Default { a }
fn HistoryRecorder_is_RefUnwindSafe<Op, Ret>(a: rt::history::HistoryRecorder<Op, Ret>) -> impl std::panic::RefUnwindSafe { a }
fn HistoryRecorder_is_Send<Op, Ret>(a: rt::history::HistoryRecorder<Op, Ret>) -> impl Send where Op: Send, Ret: Send { a }
fn HistoryRecorder_is_Sync<Op, Ret>(a: rt::history::HistoryRecorder<Op, Ret>) -> impl Sync where Op: Send, Ret: Send { a }
fn HistoryRecorder_is_Unpin<Op, Ret>(a: rt::history::HistoryRecorder<Op, Ret>) -> impl Unpin where Op: Unpin, Ret: Unpin { a }
fn HistoryRecorder_is_UnwindSafe<Op, Ret>(a: rt::history::HistoryRecorder<Op, Ret>) -> impl std::panic::UnwindSafe { a }
fn HistoryRecorder_new<Op, Ret>() -> rt::history::HistoryRecorder<Op, Ret> { <rt::history::HistoryRecorder<Op, Ret>>::new() }
fn HistoryReport_assert_accepted<'this>(a: &'this rt::history::HistoryReport) { <rt::history::HistoryReport>::assert_accepted(a) }
fn HistoryReport_assert_rejected<'this>(a: &'this rt::history::HistoryReport) { <rt::history::HistoryReport>::assert_rejected(a) }
fn HistoryReport_is_Clone(a: rt::history::HistoryReport) -> impl Clone { a }
fn HistoryReport_is_Debug(a: rt::history::HistoryReport) -> impl std::fmt::Debug { a }
fn HistoryReport_is_Display(a: rt::history::HistoryReport) -> impl std::fmt::Display { a }
fn HistoryReport_is_RefUnwindSafe(a: rt::history::HistoryReport) -> impl std::panic::RefUnwindSafe { a }
fn HistoryReport_is_Send(a: rt::history::HistoryReport) -> impl Send { a }
fn HistoryReport_is_Sync(a: rt::history::HistoryReport) -> impl Sync { a }
fn HistoryReport_is_Unpin(a: rt::history::HistoryReport) -> impl Unpin { a }
fn HistoryReport_is_UnwindSafe(a: rt::history::HistoryReport) -> impl std::panic::UnwindSafe { a }
fn HistoryReport_rejection<'this>(a: &'this rt::history::HistoryReport) -> Option<&'this rt::history::Rejection> { <rt::history::HistoryReport>::rejection(a) }
fn HistoryReport_verdict<'this>(a: &'this rt::history::HistoryReport) -> &'this rt::history::HistoryVerdict { <rt::history::HistoryReport>::verdict(a) }
fn HistoryReport_witness<'this>(a: &'this rt::history::HistoryReport) -> Option<&'this [usize]> { <rt::history::HistoryReport>::witness(a) }
fn HistoryVerdict_is_Clone(a: rt::history::HistoryVerdict) -> impl Clone { a }
fn HistoryVerdict_is_Debug(a: rt::history::HistoryVerdict) -> impl std::fmt::Debug { a }
fn HistoryVerdict_is_Display(a: rt::history::HistoryVerdict) -> impl std::fmt::Display { a }
fn HistoryVerdict_is_Eq(a: rt::history::HistoryVerdict) -> impl Eq { a }
fn HistoryVerdict_is_PartialEq(a: rt::history::HistoryVerdict) -> impl PartialEq { a }
fn HistoryVerdict_is_RefUnwindSafe(a: rt::history::HistoryVerdict) -> impl std::panic::RefUnwindSafe { a }
fn HistoryVerdict_is_Send(a: rt::history::HistoryVerdict) -> impl Send { a }
fn HistoryVerdict_is_Sync(a: rt::history::HistoryVerdict) -> impl Sync { a }
fn HistoryVerdict_is_Unpin(a: rt::history::HistoryVerdict) -> impl Unpin { a }
fn HistoryVerdict_is_UnwindSafe(a: rt::history::HistoryVerdict) -> impl std::panic::UnwindSafe { a }
fn History_call<'this, Op, Ret>(a: &'this mut rt::history::History<Op, Ret>, b: usize, c: Op) { <rt::history::History<Op, Ret>>::call(a, b, c) }
fn History_checker<'a, Op, Ret, O>(a: &'a rt::history::History<Op, Ret>, b: &'a O) -> rt::history::HistoryChecker<'a, O> where O: rt::history::Object<Op = Op, Ret = Ret> { <rt::history::History<Op, Ret>>::checker::<O>(a, b) }
fn History_failed<'this, Op, Ret>(a: &'this mut rt::history::History<Op, Ret>, b: usize) { <rt::history::History<Op, Ret>>::failed(a, b) }
fn History_from_intervals<Op, Ret, T>(a: impl IntoIterator<Item = rt::history::Interval<Op, Ret, T>>) -> Result<rt::history::History<Op, Ret>, rt::history::IntervalError> where T: Ord { <rt::history::History<Op, Ret>>::from_intervals::<T>(a) }
fn History_from_reader<Op, Ret>(a: &str, b: impl std::io::Read, c: impl Fn(&rt::history::Record) -> Result<Op, String>, d: impl Fn(&Op, &rt::history::Record) -> Result<Ret, String>) -> Result<rt::history::History<Op, Ret>, rt::LogError> { <rt::history::History<Op, Ret>>::from_reader(a, b, c, d) }
fn History_is_Clone<Op, Ret>(a: rt::history::History<Op, Ret>) -> impl Clone where Op: Clone, Ret: Clone { a }
fn History_is_Debug<Op, Ret>(a: rt::history::History<Op, Ret>) -> impl std::fmt::Debug where Op: std::fmt::Debug, Ret: std::fmt::Debug { a }
fn History_is_Default<Op, Ret>(a: rt::history::History<Op, Ret>) -> impl Default { a }
fn History_is_Eq<Op, Ret>(a: rt::history::History<Op, Ret>) -> impl Eq where Op: Eq, Ret: Eq { a }
fn History_is_Ord<Op, Ret>(a: rt::history::History<Op, Ret>) -> impl Ord where Op: Ord, Ret: Ord { a }
fn History_is_PartialEq<Op, Ret>(a: rt::history::History<Op, Ret>) -> impl PartialEq where Op: PartialEq, Ret: PartialEq { a }
fn History_is_PartialOrd<Op, Ret>(a: rt::history::History<Op, Ret>) -> impl PartialOrd where Op: PartialOrd, Ret: PartialOrd { a }
fn History_is_RefUnwindSafe<Op, Ret>(a: rt::history::History<Op, Ret>) -> impl std::panic::RefUnwindSafe where Op: std::panic::RefUnwindSafe, Ret: std::panic::RefUnwindSafe { a }
fn History_is_Send<Op, Ret>(a: rt::history::History<Op, Ret>) -> impl Send where Op: Send, Ret: Send { a }
fn History_is_Sync<Op, Ret>(a: rt::history::History<Op, Ret>) -> impl Sync where Op: Sync, Ret: Sync { a }
fn History_is_Unpin<Op, Ret>(a: rt::history::History<Op, Ret>) -> impl Unpin where Op: Unpin, Ret: Unpin { a }
fn History_is_UnwindSafe<Op, Ret>(a: rt::history::History<Op, Ret>) -> impl std::panic::UnwindSafe where Op: std::panic::UnwindSafe, Ret: std::panic::UnwindSafe { a }
fn History_is_Value<Op, Ret>(a: rt::history::History<Op, Ret>) -> impl rt::Value where Op: rt::Value, Ret: rt::Value { a }
fn History_is_linearizable<'this, Op, Ret, O>(a: &'this rt::history::History<Op, Ret>, b: &O) -> bool where O: rt::history::Object<Op = Op, Ret = Ret> { <rt::history::History<Op, Ret>>::is_linearizable::<O>(a, b) }
fn History_is_sequentially_consistent<'this, Op, Ret, O>(a: &'this rt::history::History<Op, Ret>, b: &O) -> bool where O: rt::history::Object<Op = Op, Ret = Ret> { <rt::history::History<Op, Ret>>::is_sequentially_consistent::<O>(a, b) }
fn History_new<Op, Ret>() -> rt::history::History<Op, Ret> { <rt::history::History<Op, Ret>>::new() }
fn History_operations<'this, Op, Ret>(a: &'this rt::history::History<Op, Ret>) -> &'this [rt::history::Operation<Op, Ret>] { <rt::history::History<Op, Ret>>::operations(a) }
fn History_read<Op, Ret>(a: impl AsRef<std::path::Path>, b: impl Fn(&rt::history::Record) -> Result<Op, String>, c: impl Fn(&Op, &rt::history::Record) -> Result<Ret, String>) -> Result<rt::history::History<Op, Ret>, rt::LogError> { <rt::history::History<Op, Ret>>::read(a, b, c) }
fn History_returned<'this, Op, Ret>(a: &'this mut rt::history::History<Op, Ret>, b: usize, c: Ret) { <rt::history::History<Op, Ret>>::returned(a, b, c) }
fn History_timed_out<'this, Op, Ret>(a: &'this mut rt::history::History<Op, Ret>, b: usize) { <rt::history::History<Op, Ret>>::timed_out(a, b) }
fn IntervalError_is_Clone(a: rt::history::IntervalError) -> impl Clone { a }
fn IntervalError_is_Debug(a: rt::history::IntervalError) -> impl std::fmt::Debug { a }
fn IntervalError_is_Display(a: rt::history::IntervalError) -> impl std::fmt::Display { a }
fn IntervalError_is_Eq(a: rt::history::IntervalError) -> impl Eq { a }
fn IntervalError_is_Error(a: rt::history::IntervalError) -> impl std::error::Error { a }
fn IntervalError_is_PartialEq(a: rt::history::IntervalError) -> impl PartialEq { a }
fn IntervalError_is_RefUnwindSafe(a: rt::history::IntervalError) -> impl std::panic::RefUnwindSafe { a }
fn IntervalError_is_Send(a: rt::history::IntervalError) -> impl Send { a }
fn IntervalError_is_Sync(a: rt::history::IntervalError) -> impl Sync { a }
fn IntervalError_is_Unpin(a: rt::history::IntervalError) -> impl Unpin { a }
fn IntervalError_is_UnwindSafe(a: rt::history::IntervalError) -> impl std::panic::UnwindSafe { a }
fn Interval_indeterminate<Op, Ret, T>(a: usize, b: Op, c: T) -> rt::history::Interval<Op, Ret, T> { <rt::history::Interval<Op, Ret, T>>::indeterminate(a, b, c) }
fn Interval_is_Clone<Op, Ret, T>(a: rt::history::Interval<Op, Ret, T>) -> impl Clone where Op: Clone, Ret: Clone, T: Clone { a }
fn Interval_is_Debug<Op, Ret, T>(a: rt::history::Interval<Op, Ret, T>) -> impl std::fmt::Debug where Op: std::fmt::Debug, Ret: std::fmt::Debug, T: std::fmt::Debug { a }
fn Interval_is_RefUnwindSafe<Op, Ret, T>(a: rt::history::Interval<Op, Ret, T>) -> impl std::panic::RefUnwindSafe where Op: std::panic::RefUnwindSafe, T: std::panic::RefUnwindSafe, Ret: std::panic::RefUnwindSafe { a }
fn Interval_is_Send<Op, Ret, T>(a: rt::history::Interval<Op, Ret, T>) -> impl Send where Op: Send, T: Send, Ret: Send { a }
fn Interval_is_Sync<Op, Ret, T>(a: rt::history::Interval<Op, Ret, T>) -> impl Sync where Op: Sync, T: Sync, Ret: Sync { a }
fn Interval_is_Unpin<Op, Ret, T>(a: rt::history::Interval<Op, Ret, T>) -> impl Unpin where Op: Unpin, T: Unpin, Ret: Unpin { a }
fn Interval_is_UnwindSafe<Op, Ret, T>(a: rt::history::Interval<Op, Ret, T>) -> impl std::panic::UnwindSafe where Op: std::panic::UnwindSafe, T: std::panic::UnwindSafe, Ret: std::panic::UnwindSafe { a }
fn Interval_returned<Op, Ret, T>(a: usize, b: Op, c: T, d: T, e: Ret) -> rt::history::Interval<Op, Ret, T> { <rt::history::Interval<Op, Ret, T>>::returned(a, b, c, d, e) }
fn IntoKeys_is_Clone<K, V>(a: rt::collections::IntoKeys<K, V>) -> impl Clone where K: Clone, V: Clone { a }
fn IntoKeys_is_DoubleEndedIterator<K, V>(a: rt::collections::IntoKeys<K, V>) -> impl DoubleEndedIterator where K: Clone, V: Clone { a }
fn IntoKeys_is_ExactSizeIterator<K, V>(a: rt::collections::IntoKeys<K, V>) -> impl ExactSizeIterator where K: Clone, V: Clone { a }
fn IntoKeys_is_FusedIterator<K, V>(a: rt::collections::IntoKeys<K, V>) -> impl std::iter::FusedIterator where K: Clone, V: Clone { a }
fn IntoKeys_is_Iterator<K, V>(a: rt::collections::IntoKeys<K, V>) -> impl Iterator<Item = K> where K: Clone, V: Clone { a }
fn IntoKeys_is_RefUnwindSafe<K, V>(a: rt::collections::IntoKeys<K, V>) -> impl std::panic::RefUnwindSafe where K: std::panic::RefUnwindSafe, V: std::panic::RefUnwindSafe { a }
fn IntoKeys_is_Send<K, V>(a: rt::collections::IntoKeys<K, V>) -> impl Send where K: Sync + Send, V: Sync + Send { a }
fn IntoKeys_is_Sync<K, V>(a: rt::collections::IntoKeys<K, V>) -> impl Sync where K: Sync + Send, V: Sync + Send { a }
fn IntoKeys_is_Unpin<K, V>(a: rt::collections::IntoKeys<K, V>) -> impl Unpin where K: Unpin, V: Unpin { a }
fn IntoKeys_is_UnwindSafe<K, V>(a: rt::collections::IntoKeys<K, V>) -> impl std::panic::UnwindSafe where K: std::panic::RefUnwindSafe + std::panic::UnwindSafe, V: std::panic::RefUnwindSafe + std::panic::UnwindSafe { a }
fn IntoValues_is_Clone<K, V>(a: rt::collections::IntoValues<K, V>) -> impl Clone where K: Clone, V: Clone { a }
fn IntoValues_is_DoubleEndedIterator<K, V>(a: rt::collections::IntoValues<K, V>) -> impl DoubleEndedIterator where K: Clone, V: Clone { a }
fn IntoValues_is_ExactSizeIterator<K, V>(a: rt::collections::IntoValues<K, V>) -> impl ExactSizeIterator where K: Clone, V: Clone { a }
fn IntoValues_is_FusedIterator<K, V>(a: rt::collections::IntoValues<K, V>) -> impl std::iter::FusedIterator where K: Clone, V: Clone { a }
fn IntoValues_is_Iterator<K, V>(a: rt::collections::IntoValues<K, V>) -> impl Iterator<Item = V> where K: Clone, V: Clone { a }
fn IntoValues_is_RefUnwindSafe<K, V>(a: rt::collections::IntoValues<K, V>) -> impl std::panic::RefUnwindSafe where K: std::panic::RefUnwindSafe, V: std::panic::RefUnwindSafe { a }
fn IntoValues_is_Send<K, V>(a: rt::collections::IntoValues<K, V>) -> impl Send where K: Sync + Send, V: Sync + Send { a }
fn IntoValues_is_Sync<K, V>(a: rt::collections::IntoValues<K, V>) -> impl Sync where K: Sync + Send, V: Sync + Send { a }
fn IntoValues_is_Unpin<K, V>(a: rt::collections::IntoValues<K, V>) -> impl Unpin where K: Unpin, V: Unpin { a }
fn IntoValues_is_UnwindSafe<K, V>(a: rt::collections::IntoValues<K, V>) -> impl std::panic::UnwindSafe where K: std::panic::RefUnwindSafe + std::panic::UnwindSafe, V: std::panic::RefUnwindSafe + std::panic::UnwindSafe { a }
fn Keys_is_Clone<'a, K, V>(a: rt::collections::Keys<'a, K, V>) -> impl Clone where K: Clone + rt::Value, V: Clone + Clone { a }
fn Keys_is_DoubleEndedIterator<'a, K, V>(a: rt::collections::Keys<'a, K, V>) -> impl DoubleEndedIterator where K: rt::Value, V: Clone { a }
fn Keys_is_ExactSizeIterator<'a, K, V>(a: rt::collections::Keys<'a, K, V>) -> impl ExactSizeIterator where K: rt::Value, V: Clone { a }
fn Keys_is_FusedIterator<'a, K, V>(a: rt::collections::Keys<'a, K, V>) -> impl std::iter::FusedIterator where K: rt::Value, V: Clone { a }
fn Keys_is_Iterator<'a, K, V>(a: rt::collections::Keys<'a, K, V>) -> impl Iterator<Item = &'a K> where K: rt::Value, V: Clone { a }
fn Keys_is_RefUnwindSafe<'a, K, V>(a: rt::collections::Keys<'a, K, V>) -> impl std::panic::RefUnwindSafe where K: rt::Value, V: Clone, K: std::panic::RefUnwindSafe, V: std::panic::RefUnwindSafe { a }
fn Keys_is_Send<'a, K, V>(a: rt::collections::Keys<'a, K, V>) -> impl Send where K: rt::Value, V: Clone, V: Sync + Send { a }
fn Keys_is_Sync<'a, K, V>(a: rt::collections::Keys<'a, K, V>) -> impl Sync where K: rt::Value, V: Clone, V: Sync + Send { a }
fn Keys_is_Unpin<'a, K, V>(a: rt::collections::Keys<'a, K, V>) -> impl Unpin where K: rt::Value, V: Clone { a }
fn Keys_is_UnwindSafe<'a, K, V>(a: rt::collections::Keys<'a, K, V>) -> impl std::panic::UnwindSafe where K: rt::Value, V: Clone, K: std::panic::RefUnwindSafe, V: std::panic::RefUnwindSafe { a }
fn KvOp_is_Clone(a: rt::history::objects::KvOp) -> impl Clone { a }
fn KvOp_is_Debug(a: rt::history::objects::KvOp) -> impl std::fmt::Debug { a }
fn KvOp_is_Eq(a: rt::history::objects::KvOp) -> impl Eq { a }
fn KvOp_is_Ord(a: rt::history::objects::KvOp) -> impl Ord { a }
fn KvOp_is_PartialEq(a: rt::history::objects::KvOp) -> impl PartialEq { a }
fn KvOp_is_PartialOrd(a: rt::history::objects::KvOp) -> impl PartialOrd { a }
fn KvOp_is_RefUnwindSafe(a: rt::history::objects::KvOp) -> impl std::panic::RefUnwindSafe { a }
fn KvOp_is_Send(a: rt::history::objects::KvOp) -> impl Send { a }
fn KvOp_is_Sync(a: rt::history::objects::KvOp) -> impl Sync { a }
fn KvOp_is_Unpin(a: rt::history::objects::KvOp) -> impl Unpin { a }
fn KvOp_is_UnwindSafe(a: rt::history::objects::KvOp) -> impl std::panic::UnwindSafe { a }
fn KvOp_is_Value(a: rt::history::objects::KvOp) -> impl rt::Value { a }
fn Kv_is_Clone(a: rt::history::objects::Kv) -> impl Clone { a }
fn Kv_is_Copy(a: rt::history::objects::Kv) -> impl Copy { a }
fn Kv_is_Debug(a: rt::history::objects::Kv) -> impl std::fmt::Debug { a }
fn Kv_is_Default(a: rt::history::objects::Kv) -> impl Default { a }
fn Kv_is_Object(a: rt::history::objects::Kv) -> impl rt::history::Object<Op = rt::history::objects::KvOp, Ret = Option<String>, State = std::collections::BTreeMap<String, String>> { a }
fn Kv_is_RefUnwindSafe(a: rt::history::objects::Kv) -> impl std::panic::RefUnwindSafe { a }
fn Kv_is_Send(a: rt::history::objects::Kv) -> impl Send { a }
fn Kv_is_Sync(a: rt::history::objects::Kv) -> impl Sync { a }
fn Kv_is_Unpin(a: rt::history::objects::Kv) -> impl Unpin { a }
fn Kv_is_UnwindSafe(a: rt::history::objects::Kv) -> impl std::panic::UnwindSafe { a }
fn Limit_is_Clone(a: rt::Limit) -> impl Clone { a }
fn Limit_is_Debug(a: rt::Limit) -> impl std::fmt::Debug { a }
fn Limit_is_Display(a: rt::Limit) -> impl std::fmt::Display { a }
fn Limit_is_Eq(a: rt::Limit) -> impl Eq { a }
fn Limit_is_PartialEq(a: rt::Limit) -> impl PartialEq { a }
fn Limit_is_RefUnwindSafe(a: rt::Limit) -> impl std::panic::RefUnwindSafe { a }
fn Limit_is_Send(a: rt::Limit) -> impl Send { a }
fn Limit_is_Sync(a: rt::Limit) -> impl Sync { a }
fn Limit_is_Unpin(a: rt::Limit) -> impl Unpin { a }
fn Limit_is_UnwindSafe(a: rt::Limit) -> impl std::panic::UnwindSafe { a }
fn LogBatch_assert_accepted<'this>(a: &'this rt::LogBatch) { <rt::LogBatch>::assert_accepted(a) }
fn LogBatch_coverage<'this>(a: &'this rt::LogBatch) -> impl Iterator<Item = (String, u64)> + use<> { <rt::LogBatch>::coverage(a) }
fn LogBatch_is_Debug(a: rt::LogBatch) -> impl std::fmt::Debug { a }
fn LogBatch_is_Display(a: rt::LogBatch) -> impl std::fmt::Display { a }
fn LogBatch_is_Send(a: rt::LogBatch) -> impl Send { a }
fn LogBatch_is_Sync(a: rt::LogBatch) -> impl Sync { a }
fn LogBatch_is_Unpin(a: rt::LogBatch) -> impl Unpin { a }
fn LogBatch_never_taken<'this>(a: &'this rt::LogBatch) -> Vec<String> { <rt::LogBatch>::never_taken(a) }
fn LogBatch_results<'this>(a: &'this rt::LogBatch) -> &'this [Result<rt::LogReport, rt::LogError>] { <rt::LogBatch>::results(a) }
fn LogBatch_run<I>(a: impl IntoIterator<Item = I>, b: impl Fn(&I) -> Result<rt::LogReport, rt::LogError> + Sync) -> rt::LogBatch where I: Sync { <rt::LogBatch>::run::<I>(a, b) }
fn LogBatch_run_on<I>(a: usize, b: impl IntoIterator<Item = I>, c: impl Fn(&I) -> Result<rt::LogReport, rt::LogError> + Sync) -> rt::LogBatch where I: Sync { <rt::LogBatch>::run_on::<I>(a, b, c) }
fn LogBatch_verdict<'this>(a: &'this rt::LogBatch) -> rt::LogVerdict { <rt::LogBatch>::verdict(a) }
fn LogCause_CyclicClocks_other(a: &rt::LogCause) -> Option<[&String; 1]> { match a { rt::LogCause::CyclicClocks { other: b, .. } => Some([b]), _ => None } }
fn LogCause_DuplicateClock_other(a: &rt::LogCause) -> Option<[&String; 1]> { match a { rt::LogCause::DuplicateClock { other: b, .. } => Some([b]), _ => None } }
fn LogCause_Malformed_column(a: &rt::LogCause) -> Option<[&usize; 1]> { match a { rt::LogCause::Malformed { column: b, .. } => Some([b]), _ => None } }
fn LogCause_Malformed_message(a: &rt::LogCause) -> Option<[&String; 1]> { match a { rt::LogCause::Malformed { message: b, .. } => Some([b]), _ => None } }
fn LogCause_TooDeep_limit(a: &rt::LogCause) -> Option<[&usize; 1]> { match a { rt::LogCause::TooDeep { limit: b, .. } => Some([b]), _ => None } }
fn LogCause_TooLong_limit(a: &rt::LogCause) -> Option<[&usize; 1]> { match a { rt::LogCause::TooLong { limit: b, .. } => Some([b]), _ => None } }
fn LogCause_is_Debug(a: rt::LogCause) -> impl std::fmt::Debug { a }
fn LogCause_is_Display(a: rt::LogCause) -> impl std::fmt::Display { a }
fn LogCause_is_Error(a: rt::LogCause) -> impl std::error::Error { a }
fn LogCause_is_Send(a: rt::LogCause) -> impl Send { a }
fn LogCause_is_Sync(a: rt::LogCause) -> impl Sync { a }
fn LogCause_is_Unpin(a: rt::LogCause) -> impl Unpin { a }
fn LogError_cause<'this>(a: &'this rt::LogError) -> &'this rt::LogCause { <rt::LogError>::cause(a) }
fn LogError_file<'this>(a: &'this rt::LogError) -> Option<&'this str> { <rt::LogError>::file(a) }
fn LogError_is_Debug(a: rt::LogError) -> impl std::fmt::Debug { a }
fn LogError_is_Display(a: rt::LogError) -> impl std::fmt::Display { a }
fn LogError_is_Error(a: rt::LogError) -> impl std::error::Error { a }
fn LogError_is_Send(a: rt::LogError) -> impl Send { a }
fn LogError_is_Sync(a: rt::LogError) -> impl Sync { a }
fn LogError_is_Unpin(a: rt::LogError) -> impl Unpin { a }
fn LogError_line<'this>(a: &'this rt::LogError) -> Option<usize> { <rt::LogError>::line(a) }
fn LogReader_is_Clone(a: rt::LogReader) -> impl Clone { a }
fn LogReader_is_Debug(a: rt::LogReader) -> impl std::fmt::Debug { a }
fn LogReader_is_Default(a: rt::LogReader) -> impl Default { a }
fn LogReader_is_RefUnwindSafe(a: rt::LogReader) -> impl std::panic::RefUnwindSafe { a }
fn LogReader_is_Send(a: rt::LogReader) -> impl Send { a }
fn LogReader_is_Sync(a: rt::LogReader) -> impl Sync { a }
fn LogReader_is_Unpin(a: rt::LogReader) -> impl Unpin { a }
fn LogReader_is_UnwindSafe(a: rt::LogReader) -> impl std::panic::UnwindSafe { a }
fn LogReader_new() -> rt::LogReader { <rt::LogReader>::new() }
fn LogReader_read<'this, E>(a: &'this rt::LogReader, b: impl AsRef<std::path::Path>) -> Result<rt::Log<E>, rt::LogError> where E: serde::de::DeserializeOwned { <rt::LogReader>::read::<E>(a, b) }
fn LogReader_read_from<'this, E>(a: &'this rt::LogReader, b: &str, c: impl std::io::BufRead) -> Result<rt::Log<E>, rt::LogError> where E: serde::de::DeserializeOwned { <rt::LogReader>::read_from::<E>(a, b, c) }
fn LogReader_skip_containing(a: rt::LogReader, b: impl Into<String>) -> rt::LogReader { <rt::LogReader>::skip_containing(a, b) }
fn LogReader_skip_text(a: rt::LogReader, b: bool) -> rt::LogReader { <rt::LogReader>::skip_text(a, b) }
fn LogReport_assert_accepted<'this>(a: &'this rt::LogReport) { <rt::LogReport>::assert_accepted(a) }
fn LogReport_assert_rejected<'this>(a: &'this rt::LogReport) { <rt::LogReport>::assert_rejected(a) }
fn LogReport_assert_rejected_at<'this>(a: &'this rt::LogReport, b: usize) { <rt::LogReport>::assert_rejected_at(a, b) }
fn LogReport_assert_violates<'this>(a: &'this rt::LogReport, b: &str) { <rt::LogReport>::assert_violates(a, b) }
fn LogReport_coverage<'this>(a: &'this rt::LogReport) -> impl Iterator<Item = (String, u64)> { <rt::LogReport>::coverage(a) }
fn LogReport_events<'this>(a: &'this rt::LogReport) -> usize { <rt::LogReport>::events(a) }
fn LogReport_every_order_ruled_out<'this>(a: &'this rt::LogReport) -> bool { <rt::LogReport>::every_order_ruled_out(a) }
fn LogReport_explained<'this>(a: &'this rt::LogReport) -> Option<usize> { <rt::LogReport>::explained(a) }
fn LogReport_file<'this>(a: &'this rt::LogReport) -> Option<&'this str> { <rt::LogReport>::file(a) }
fn LogReport_is_Clone(a: rt::LogReport) -> impl Clone { a }
fn LogReport_is_Debug(a: rt::LogReport) -> impl std::fmt::Debug { a }
fn LogReport_is_Display(a: rt::LogReport) -> impl std::fmt::Display { a }
fn LogReport_is_RefUnwindSafe(a: rt::LogReport) -> impl std::panic::RefUnwindSafe { a }
fn LogReport_is_Send(a: rt::LogReport) -> impl Send { a }
fn LogReport_is_Sync(a: rt::LogReport) -> impl Sync { a }
fn LogReport_is_Unpin(a: rt::LogReport) -> impl Unpin { a }
fn LogReport_is_UnwindSafe(a: rt::LogReport) -> impl std::panic::UnwindSafe { a }
fn LogReport_line<'this>(a: &'this rt::LogReport) -> Option<usize> { <rt::LogReport>::line(a) }
fn LogReport_property<'this>(a: &'this rt::LogReport) -> Option<&'this str> { <rt::LogReport>::property(a) }
fn LogReport_skipped_lines<'this>(a: &'this rt::LogReport) -> usize { <rt::LogReport>::skipped_lines(a) }
fn LogReport_start_is_assumed<'this>(a: &'this rt::LogReport) -> bool { <rt::LogReport>::start_is_assumed(a) }
fn LogReport_verdict<'this>(a: &'this rt::LogReport) -> rt::LogVerdict { <rt::LogReport>::verdict(a) }
fn LogVerdict_is_Clone(a: rt::LogVerdict) -> impl Clone { a }
fn LogVerdict_is_Copy(a: rt::LogVerdict) -> impl Copy { a }
fn LogVerdict_is_Debug(a: rt::LogVerdict) -> impl std::fmt::Debug { a }
fn LogVerdict_is_Display(a: rt::LogVerdict) -> impl std::fmt::Display { a }
fn LogVerdict_is_Eq(a: rt::LogVerdict) -> impl Eq { a }
fn LogVerdict_is_Hash(a: rt::LogVerdict) -> impl std::hash::Hash { a }
fn LogVerdict_is_PartialEq(a: rt::LogVerdict) -> impl PartialEq { a }
fn LogVerdict_is_RefUnwindSafe(a: rt::LogVerdict) -> impl std::panic::RefUnwindSafe { a }
fn LogVerdict_is_Send(a: rt::LogVerdict) -> impl Send { a }
fn LogVerdict_is_Sync(a: rt::LogVerdict) -> impl Sync { a }
fn LogVerdict_is_Unpin(a: rt::LogVerdict) -> impl Unpin { a }
fn LogVerdict_is_UnwindSafe(a: rt::LogVerdict) -> impl std::panic::UnwindSafe { a }
fn Log_causal<E, N, C>(a: rt::Log<E>, b: impl FnMut(&E) -> (N, C)) -> Result<rt::Log<E>, rt::LogError> where N: Ord + std::fmt::Debug, C: rt::VectorClock<N> { <rt::Log<E>>::causal::<N, C>(a, b) }
fn Log_error_at<'this, E>(a: &'this rt::Log<E>, b: usize, c: impl std::fmt::Display) -> rt::LogError { <rt::Log<E>>::error_at(a, b, c) }
fn Log_filter_map<E, T>(a: rt::Log<E>, b: impl FnMut(E) -> Option<T>) -> rt::Log<T> { <rt::Log<E>>::filter_map::<T>(a, b) }
fn Log_from_reader<E>(a: &str, b: impl std::io::BufRead) -> Result<rt::Log<E>, rt::LogError> where E: serde::de::DeserializeOwned { <rt::Log<E>>::from_reader(a, b) }
fn Log_is_Clone<E>(a: rt::Log<E>) -> impl Clone where E: Clone { a }
fn Log_is_Debug<E>(a: rt::Log<E>) -> impl std::fmt::Debug where E: std::fmt::Debug { a }
fn Log_is_Deref<E>(a: rt::Log<E>) -> impl std::ops::Deref<Target = [E]> { a }
fn Log_is_FromIterator<E>(a: rt::Log<E>) -> impl FromIterator<E> { a }
fn Log_is_RefUnwindSafe<E>(a: rt::Log<E>) -> impl std::panic::RefUnwindSafe where E: std::panic::RefUnwindSafe { a }
fn Log_is_Send<E>(a: rt::Log<E>) -> impl Send where E: Send { a }
fn Log_is_Sync<E>(a: rt::Log<E>) -> impl Sync where E: Sync { a }
fn Log_is_Unpin<E>(a: rt::Log<E>) -> impl Unpin where E: Unpin { a }
fn Log_is_UnwindSafe<E>(a: rt::Log<E>) -> impl std::panic::UnwindSafe where E: std::panic::UnwindSafe { a }
fn Log_merge<E>(a: impl IntoIterator<Item = rt::Log<E>>) -> rt::Log<E> { <rt::Log<E>>::merge(a) }
fn Log_read<E>(a: impl AsRef<std::path::Path>) -> Result<rt::Log<E>, rt::LogError> where E: serde::de::DeserializeOwned { <rt::Log<E>>::read(a) }
fn Log_skipped_lines<'this, E>(a: &'this rt::Log<E>) -> usize { <rt::Log<E>>::skipped_lines(a) }
fn Log_sorted_by_key<E, K>(a: rt::Log<E>, b: impl FnMut(&E) -> K) -> rt::Log<E> where K: Ord { <rt::Log<E>>::sorted_by_key::<K>(a, b) }
fn Log_to_shiviz<'this, E>(a: &'this rt::Log<E>) -> String where E: std::fmt::Debug { <rt::Log<E>>::to_shiviz(a) }
fn MapIntoIter_is_Clone<K, V>(a: rt::collections::MapIntoIter<K, V>) -> impl Clone where K: Clone, V: Clone { a }
fn MapIntoIter_is_DoubleEndedIterator<K, V>(a: rt::collections::MapIntoIter<K, V>) -> impl DoubleEndedIterator where K: Clone, V: Clone { a }
fn MapIntoIter_is_ExactSizeIterator<K, V>(a: rt::collections::MapIntoIter<K, V>) -> impl ExactSizeIterator where K: Clone, V: Clone { a }
fn MapIntoIter_is_FusedIterator<K, V>(a: rt::collections::MapIntoIter<K, V>) -> impl std::iter::FusedIterator where K: Clone, V: Clone { a }
fn MapIntoIter_is_Iterator<K, V>(a: rt::collections::MapIntoIter<K, V>) -> impl Iterator<Item = (K, V)> where K: Clone, V: Clone { a }
fn MapIntoIter_is_RefUnwindSafe<K, V>(a: rt::collections::MapIntoIter<K, V>) -> impl std::panic::RefUnwindSafe where K: std::panic::RefUnwindSafe, V: std::panic::RefUnwindSafe { a }
fn MapIntoIter_is_Send<K, V>(a: rt::collections::MapIntoIter<K, V>) -> impl Send where K: Sync + Send, V: Sync + Send { a }
fn MapIntoIter_is_Sync<K, V>(a: rt::collections::MapIntoIter<K, V>) -> impl Sync where K: Sync + Send, V: Sync + Send { a }
fn MapIntoIter_is_Unpin<K, V>(a: rt::collections::MapIntoIter<K, V>) -> impl Unpin where K: Unpin, V: Unpin { a }
fn MapIntoIter_is_UnwindSafe<K, V>(a: rt::collections::MapIntoIter<K, V>) -> impl std::panic::UnwindSafe where K: std::panic::RefUnwindSafe + std::panic::UnwindSafe, V: std::panic::RefUnwindSafe + std::panic::UnwindSafe { a }
fn MapIterMut_is_DoubleEndedIterator<'a, K, V>(a: rt::collections::MapIterMut<'a, K, V>) -> impl DoubleEndedIterator { a }
fn MapIterMut_is_ExactSizeIterator<'a, K, V>(a: rt::collections::MapIterMut<'a, K, V>) -> impl ExactSizeIterator { a }
fn MapIterMut_is_FusedIterator<'a, K, V>(a: rt::collections::MapIterMut<'a, K, V>) -> impl std::iter::FusedIterator { a }
fn MapIterMut_is_Iterator<'a, K, V>(a: rt::collections::MapIterMut<'a, K, V>) -> impl Iterator<Item = (&'a K, &'a mut V)> { a }
fn MapIterMut_is_RefUnwindSafe<'a, K, V>(a: rt::collections::MapIterMut<'a, K, V>) -> impl std::panic::RefUnwindSafe where K: std::panic::RefUnwindSafe, V: std::panic::RefUnwindSafe { a }
fn MapIterMut_is_Send<'a, K, V>(a: rt::collections::MapIterMut<'a, K, V>) -> impl Send where K: Send, V: Send { a }
fn MapIterMut_is_Sync<'a, K, V>(a: rt::collections::MapIterMut<'a, K, V>) -> impl Sync where K: Sync, V: Sync { a }
fn MapIterMut_is_Unpin<'a, K, V>(a: rt::collections::MapIterMut<'a, K, V>) -> impl Unpin { a }
fn MapIter_is_Clone<'a, K, V>(a: rt::collections::MapIter<'a, K, V>) -> impl Clone where K: Clone + rt::Value, V: Clone + Clone { a }
fn MapIter_is_DoubleEndedIterator<'this, K, V>(a: rt::collections::MapIter<'this, K, V>) -> impl DoubleEndedIterator where K: rt::Value, V: Clone { a }
fn MapIter_is_ExactSizeIterator<'this, K, V>(a: rt::collections::MapIter<'this, K, V>) -> impl ExactSizeIterator where K: rt::Value, V: Clone { a }
fn MapIter_is_FusedIterator<'this, K, V>(a: rt::collections::MapIter<'this, K, V>) -> impl std::iter::FusedIterator where K: rt::Value, V: Clone { a }
fn MapIter_is_Iterator<'a, K, V>(a: rt::collections::MapIter<'a, K, V>) -> impl Iterator<Item = (&'a K, &'a V)> where K: rt::Value, V: Clone { a }
fn MapIter_is_RefUnwindSafe<'a, K, V>(a: rt::collections::MapIter<'a, K, V>) -> impl std::panic::RefUnwindSafe where K: rt::Value, V: Clone, K: std::panic::RefUnwindSafe, V: std::panic::RefUnwindSafe { a }
fn MapIter_is_Send<'a, K, V>(a: rt::collections::MapIter<'a, K, V>) -> impl Send where K: rt::Value, V: Clone, V: Sync + Send { a }
fn MapIter_is_Sync<'a, K, V>(a: rt::collections::MapIter<'a, K, V>) -> impl Sync where K: rt::Value, V: Clone, V: Sync + Send { a }
fn MapIter_is_Unpin<'a, K, V>(a: rt::collections::MapIter<'a, K, V>) -> impl Unpin where K: rt::Value, V: Clone { a }
fn MapIter_is_UnwindSafe<'a, K, V>(a: rt::collections::MapIter<'a, K, V>) -> impl std::panic::UnwindSafe where K: rt::Value, V: Clone, K: std::panic::RefUnwindSafe, V: std::panic::RefUnwindSafe { a }
fn MapRange_is_Clone<'a, K, V>(a: rt::collections::MapRange<'a, K, V>) -> impl Clone where K: Clone + rt::Value, V: Clone + Clone { a }
fn MapRange_is_DoubleEndedIterator<'a, K, V>(a: rt::collections::MapRange<'a, K, V>) -> impl DoubleEndedIterator where K: rt::Value, V: Clone { a }
fn MapRange_is_FusedIterator<'a, K, V>(a: rt::collections::MapRange<'a, K, V>) -> impl std::iter::FusedIterator where K: rt::Value, V: Clone { a }
fn MapRange_is_Iterator<'a, K, V>(a: rt::collections::MapRange<'a, K, V>) -> impl Iterator<Item = (&'a K, &'a V)> where K: rt::Value, V: Clone { a }
fn MapRange_is_RefUnwindSafe<'a, K, V>(a: rt::collections::MapRange<'a, K, V>) -> impl std::panic::RefUnwindSafe where K: rt::Value, V: Clone, K: std::panic::RefUnwindSafe, V: std::panic::RefUnwindSafe { a }
fn MapRange_is_Send<'a, K, V>(a: rt::collections::MapRange<'a, K, V>) -> impl Send where K: rt::Value, V: Clone, V: Sync + Send { a }
fn MapRange_is_Sync<'a, K, V>(a: rt::collections::MapRange<'a, K, V>) -> impl Sync where K: rt::Value, V: Clone, V: Sync + Send { a }
fn MapRange_is_Unpin<'a, K, V>(a: rt::collections::MapRange<'a, K, V>) -> impl Unpin where K: rt::Value, V: Clone { a }
fn MapRange_is_UnwindSafe<'a, K, V>(a: rt::collections::MapRange<'a, K, V>) -> impl std::panic::UnwindSafe where K: rt::Value, V: Clone, K: std::panic::RefUnwindSafe, V: std::panic::RefUnwindSafe { a }
fn Map_all<K, V, Ks, Vs>(a: Ks, b: Vs) -> rt::Set<rt::Map<K, V>> where K: rt::Value, V: rt::Value, Ks: IntoIterator<Item = K>, Vs: IntoIterator<Item = V> { <rt::Map<K, V>>::all::<Ks, Vs>(a, b) }
fn Map_append<'this, K, V>(a: &'this mut rt::Map<K, V>, b: &mut rt::Map<K, V>) where K: rt::Value, V: Clone { <rt::Map<K, V>>::append(a, b) }
fn Map_clear<'this, K, V>(a: &'this mut rt::Map<K, V>) where K: rt::Value, V: Clone { <rt::Map<K, V>>::clear(a) }
fn Map_contains_key<'this, K, V>(a: &'this rt::Map<K, V>, b: &K) -> bool where K: rt::Value, V: Clone { <rt::Map<K, V>>::contains_key::<K>(a, b) }
fn Map_entry<'this, K, V>(a: &'this mut rt::Map<K, V>, b: K) -> rt::collections::Entry<'this, K, V> where K: rt::Value, V: Clone { <rt::Map<K, V>>::entry(a, b) }
fn Map_first_entry<'this, K, V>(a: &'this mut rt::Map<K, V>) -> Option<rt::collections::OccupiedEntry<'this, K, V>> where K: rt::Value, V: Clone { <rt::Map<K, V>>::first_entry(a) }
fn Map_first_key_value<'this, K, V>(a: &'this rt::Map<K, V>) -> Option<(&'this K, &'this V)> where K: rt::Value, V: Clone { <rt::Map<K, V>>::first_key_value(a) }
fn Map_from_fn<K, V, I>(a: I, b: impl FnMut(K) -> V) -> rt::Map<K, V> where K: rt::Value, V: Clone, I: IntoIterator<Item = K> { <rt::Map<K, V>>::from_fn::<I>(a, b) }
fn Map_get<'this, K, V>(a: &'this rt::Map<K, V>, b: &K) -> Option<&'this V> where K: rt::Value, V: Clone { <rt::Map<K, V>>::get::<K>(a, b) }
fn Map_get_key_value<'this, K, V>(a: &'this rt::Map<K, V>, b: &K) -> Option<(&'this K, &'this V)> where K: rt::Value, V: Clone { <rt::Map<K, V>>::get_key_value::<K>(a, b) }
fn Map_get_mut<'this, K, V>(a: &'this mut rt::Map<K, V>, b: &K) -> Option<&'this mut V> where K: rt::Value, V: Clone { <rt::Map<K, V>>::get_mut::<K>(a, b) }
fn Map_insert<'this, K, V>(a: &'this mut rt::Map<K, V>, b: K, c: V) -> Option<V> where K: rt::Value, V: Clone { <rt::Map<K, V>>::insert(a, b, c) }
fn Map_into_keys<K, V>(a: rt::Map<K, V>) -> rt::collections::IntoKeys<K, V> where K: rt::Value, V: Clone { <rt::Map<K, V>>::into_keys(a) }
fn Map_into_values<K, V>(a: rt::Map<K, V>) -> rt::collections::IntoValues<K, V> where K: rt::Value, V: Clone { <rt::Map<K, V>>::into_values(a) }
fn Map_is_Clone<K, V>(a: rt::Map<K, V>) -> impl Clone where K: Clone, V: Clone { a }
fn Map_is_Debug<K, V>(a: rt::Map<K, V>) -> impl std::fmt::Debug where K: rt::Value, V: Clone + std::fmt::Debug { a }
fn Map_is_Default<K, V>(a: rt::Map<K, V>) -> impl Default { a }
fn Map_is_Deserialize<'de, K, V>(a: rt::Map<K, V>) -> impl serde::de::Deserialize<'de> where K: rt::Value + serde::de::Deserialize<'de>, V: Clone + serde::de::Deserialize<'de> { a }
fn Map_is_Eq<K, V>(a: rt::Map<K, V>) -> impl Eq where K: rt::Value + Eq, V: Clone + Eq { a }
fn Map_is_Extend<'a, K, V>(a: rt::Map<K, V>) -> impl Extend<(&'a K, &'a V)> where K: rt::Value, V: Clone { a }
fn Map_is_Extend_2<K, V>(a: rt::Map<K, V>) -> impl Extend<(K, V)> where K: rt::Value, V: Clone { a }
fn Map_is_From<K, V, const N: usize>(a: rt::Map<K, V>) -> impl From<[(K, V); N]> where K: rt::Value, V: Clone { a }
fn Map_is_FromIterator<K, V>(a: rt::Map<K, V>) -> impl FromIterator<(K, V)> where K: rt::Value, V: Clone { a }
fn Map_is_Hash<K, V>(a: rt::Map<K, V>) -> impl std::hash::Hash where K: rt::Value, V: rt::Value { a }
fn Map_is_Index<K, V>(a: rt::Map<K, V>) -> impl std::ops::Index<K, Output = V> where K: rt::Value, V: Clone { a }
fn Map_is_IndexMut<K, V>(a: rt::Map<K, V>) -> impl std::ops::IndexMut<K> where K: rt::Value, V: Clone { a }
fn Map_is_IntoIterator<'a, K, V>(a: &'a rt::Map<K, V>) -> impl IntoIterator<Item = (&'a K, &'a V), IntoIter = rt::collections::MapIter<'a, K, V>> where K: rt::Value, V: Clone { a }
fn Map_is_IntoIterator_2<K, V>(a: rt::Map<K, V>) -> impl IntoIterator<Item = (K, V), IntoIter = rt::collections::MapIntoIter<K, V>> where K: rt::Value, V: Clone { a }
fn Map_is_Ord<K, V>(a: rt::Map<K, V>) -> impl Ord where K: rt::Value, V: Clone + Ord { a }
fn Map_is_PartialEq<K, V>(a: rt::Map<K, V>) -> impl PartialEq where K: rt::Value, V: Clone + Eq { a }
fn Map_is_PartialOrd<K, V>(a: rt::Map<K, V>) -> impl PartialOrd where K: rt::Value + Ord, V: Clone + Ord { a }
fn Map_is_RefUnwindSafe<K, V>(a: rt::Map<K, V>) -> impl std::panic::RefUnwindSafe where K: std::panic::RefUnwindSafe, V: std::panic::RefUnwindSafe { a }
fn Map_is_Send<K, V>(a: rt::Map<K, V>) -> impl Send where K: Sync + Send, V: Sync + Send { a }
fn Map_is_Serialize<K, V>(a: rt::Map<K, V>) -> impl serde::ser::Serialize where K: rt::Value + serde::ser::Serialize, V: Clone + serde::ser::Serialize { a }
fn Map_is_Sync<K, V>(a: rt::Map<K, V>) -> impl Sync where K: Sync + Send, V: Sync + Send { a }
fn Map_is_Unpin<K, V>(a: rt::Map<K, V>) -> impl Unpin where K: Unpin, V: Unpin { a }
fn Map_is_UnwindSafe<K, V>(a: rt::Map<K, V>) -> impl std::panic::UnwindSafe where K: std::panic::RefUnwindSafe + std::panic::UnwindSafe, V: std::panic::RefUnwindSafe + std::panic::UnwindSafe { a }
fn Map_is_Value<K, V>(a: rt::Map<K, V>) -> impl rt::Value where K: rt::Value, V: rt::Value { a }
fn Map_is_empty<'this, K, V>(a: &'this rt::Map<K, V>) -> bool where K: rt::Value, V: Clone { <rt::Map<K, V>>::is_empty(a) }
fn Map_iter<'this, K, V>(a: &'this rt::Map<K, V>) -> rt::collections::MapIter<'this, K, V> where K: rt::Value, V: Clone { <rt::Map<K, V>>::iter(a) }
fn Map_iter_mut<'this, K, V>(a: &'this mut rt::Map<K, V>) -> rt::collections::MapIterMut<'this, K, V> where K: rt::Value, V: Clone { <rt::Map<K, V>>::iter_mut(a) }
fn Map_keys<'this, K, V>(a: &'this rt::Map<K, V>) -> rt::collections::Keys<'this, K, V> where K: rt::Value, V: Clone { <rt::Map<K, V>>::keys(a) }
fn Map_last_entry<'this, K, V>(a: &'this mut rt::Map<K, V>) -> Option<rt::collections::OccupiedEntry<'this, K, V>> where K: rt::Value, V: Clone { <rt::Map<K, V>>::last_entry(a) }
fn Map_last_key_value<'this, K, V>(a: &'this rt::Map<K, V>) -> Option<(&'this K, &'this V)> where K: rt::Value, V: Clone { <rt::Map<K, V>>::last_key_value(a) }
fn Map_len<'this, K, V>(a: &'this rt::Map<K, V>) -> usize where K: rt::Value, V: Clone { <rt::Map<K, V>>::len(a) }
const fn Map_new<K, V>() -> rt::Map<K, V> { <rt::Map<K, V>>::new() }
fn Map_pop_first<'this, K, V>(a: &'this mut rt::Map<K, V>) -> Option<(K, V)> where K: rt::Value, V: Clone { <rt::Map<K, V>>::pop_first(a) }
fn Map_pop_last<'this, K, V>(a: &'this mut rt::Map<K, V>) -> Option<(K, V)> where K: rt::Value, V: Clone { <rt::Map<K, V>>::pop_last(a) }
fn Map_range<'this, K, V>(a: &'this rt::Map<K, V>, b: impl std::ops::RangeBounds<K>) -> rt::collections::MapRange<'this, K, V> where K: rt::Value, V: Clone { <rt::Map<K, V>>::range(a, b) }
fn Map_range_mut<'this, K, V>(a: &'this mut rt::Map<K, V>, b: impl std::ops::RangeBounds<K>) -> rt::collections::MapIterMut<'this, K, V> where K: rt::Value, V: Clone { <rt::Map<K, V>>::range_mut(a, b) }
fn Map_remove<'this, K, V>(a: &'this mut rt::Map<K, V>, b: &K) -> Option<V> where K: rt::Value, V: Clone { <rt::Map<K, V>>::remove::<K>(a, b) }
fn Map_remove_entry<'this, K, V>(a: &'this mut rt::Map<K, V>, b: &K) -> Option<(K, V)> where K: rt::Value, V: Clone { <rt::Map<K, V>>::remove_entry::<K>(a, b) }
fn Map_retain<'this, K, V>(a: &'this mut rt::Map<K, V>, b: impl FnMut(&K, &mut V) -> bool) where K: rt::Value, V: Clone { <rt::Map<K, V>>::retain(a, b) }
fn Map_split_off<'this, K, V>(a: &'this mut rt::Map<K, V>, b: &K) -> rt::Map<K, V> where K: rt::Value, V: Clone { <rt::Map<K, V>>::split_off::<K>(a, b) }
fn Map_values<'this, K, V>(a: &'this rt::Map<K, V>) -> rt::collections::Values<'this, K, V> where K: rt::Value, V: Clone { <rt::Map<K, V>>::values(a) }
fn Map_values_mut<'this, K, V>(a: &'this mut rt::Map<K, V>) -> rt::collections::ValuesMut<'this, K, V> where K: rt::Value, V: Clone { <rt::Map<K, V>>::values_mut(a) }
fn Matched(a: rt::Matched) -> Result<(), rt::Mismatch> { a }
fn Matcher_choose<'this, M, T>(a: &'this rt::Matcher<M>, b: impl IntoIterator<Item = T>) -> Result<T, rt::Mismatch> where M: rt::Model, T: Clone + 'static { <rt::Matcher<M>>::choose::<T>(a, b) }
fn Matcher_is_Debug<M>(a: rt::Matcher<M>) -> impl std::fmt::Debug where M: rt::Model { a }
fn Matcher_is_Unpin(a: rt::Matcher<crate::sample::Spec>) -> impl Unpin { a }
fn Matcher_maybe<'this, M>(a: &'this rt::Matcher<M>, b: M::Step) -> rt::Matched where M: rt::Model { <rt::Matcher<M>>::maybe(a, b) }
fn Matcher_repeat<'this, M>(a: &'this rt::Matcher<M>, b: impl Fn(&M::Step) -> bool) -> rt::Matched where M: rt::Model { <rt::Matcher<M>>::repeat(a, b) }
fn Matcher_require<'this, M>(a: &'this rt::Matcher<M>, b: bool) -> rt::Matched where M: rt::Model { <rt::Matcher<M>>::require(a, b) }
fn Matcher_require_eq<'this, M, S, L>(a: &'this rt::Matcher<M>, b: S, c: L) -> rt::Matched where M: rt::Model, S: PartialEq<L> + std::fmt::Debug, L: std::fmt::Debug { <rt::Matcher<M>>::require_eq::<S, L>(a, b, c) }
fn Matcher_state<'this, M>(a: &'this rt::Matcher<M>) -> M::State where M: rt::Model { <rt::Matcher<M>>::state(a) }
fn Matcher_step<'this, M>(a: &'this rt::Matcher<M>, b: M::Step) -> rt::Matched where M: rt::Model { <rt::Matcher<M>>::step(a, b) }
fn Matcher_step_where<'this, M>(a: &'this rt::Matcher<M>, b: impl Fn(&M::Step) -> bool) -> rt::Matched where M: rt::Model { <rt::Matcher<M>>::step_where(a, b) }
fn Mismatch_is_Debug(a: rt::Mismatch) -> impl std::fmt::Debug { a }
fn Mismatch_is_Display(a: rt::Mismatch) -> impl std::fmt::Display { a }
fn Mismatch_is_Error(a: rt::Mismatch) -> impl std::error::Error { a }
fn Mismatch_is_RefUnwindSafe(a: rt::Mismatch) -> impl std::panic::RefUnwindSafe { a }
fn Mismatch_is_Send(a: rt::Mismatch) -> impl Send { a }
fn Mismatch_is_Sync(a: rt::Mismatch) -> impl Sync { a }
fn Mismatch_is_Unpin(a: rt::Mismatch) -> impl Unpin { a }
fn Mismatch_is_UnwindSafe(a: rt::Mismatch) -> impl std::panic::UnwindSafe { a }
fn Model_bounds<This>(a: This) -> impl rt::Value where This: rt::Model { a }
fn Model_bounds_2<This>(a: This::State) -> impl rt::Value where This: rt::Model { a }
fn Model_bounds_3<This>(a: This::Step) -> impl rt::Value where This: rt::Model { a }
fn Model_check<'this, This>(a: &'this This) -> rt::CheckReport<This> where This: rt::Model { <This as rt::Model>::check(a) }
fn Model_checker<'this, 'a, This>(a: &'this This) -> rt::Checker<'a, This> where This: rt::Model { <This as rt::Model>::checker(a) }
fn Model_replay<'this, 'a, This>(a: &'this This, b: &'a rt::Behaviour) -> rt::Replay<'a, This> where This: rt::Model { <This as rt::Model>::replay(a, b) }
fn Model_simulator<'this, This>(a: &'this This) -> rt::Simulator<This> where This: rt::Model { <This as rt::Model>::simulator(a) }
fn Model_to_dot<'this, This>(a: &'this This) -> Result<String, rt::DotError> where This: rt::Model { <This as rt::Model>::to_dot(a) }
fn Model_tour<'this, This>(a: &'this This) -> rt::Tour<This> where This: rt::Model { <This as rt::Model>::tour(a) }
fn Model_validator<'this, 'a, This, E>(a: &'this This, b: impl Fn(&E, &rt::Matcher<This>) -> rt::Matched + 'a) -> rt::Validator<'a, This, E> where This: rt::Model { <This as rt::Model>::validator::<E>(a, b) }
fn MultiRegister_is_Clone<K, T>(a: rt::history::objects::MultiRegister<K, T>) -> impl Clone where K: Clone, T: Clone { a }
fn MultiRegister_is_Debug<K, T>(a: rt::history::objects::MultiRegister<K, T>) -> impl std::fmt::Debug where K: std::fmt::Debug, T: std::fmt::Debug { a }
fn MultiRegister_is_Object<K, T>(a: rt::history::objects::MultiRegister<K, T>) -> impl rt::history::Object<Op = Vec<rt::history::objects::Access<K, T>>, Ret = Vec<T>, State = std::collections::BTreeMap<K, T>> where K: rt::Value, T: rt::Value { a }
fn MultiRegister_is_RefUnwindSafe<K, T>(a: rt::history::objects::MultiRegister<K, T>) -> impl std::panic::RefUnwindSafe where T: std::panic::RefUnwindSafe, K: std::panic::RefUnwindSafe { a }
fn MultiRegister_is_Send<K, T>(a: rt::history::objects::MultiRegister<K, T>) -> impl Send where T: Send, K: Send { a }
fn MultiRegister_is_Sync<K, T>(a: rt::history::objects::MultiRegister<K, T>) -> impl Sync where T: Sync, K: Sync { a }
fn MultiRegister_is_Unpin<K, T>(a: rt::history::objects::MultiRegister<K, T>) -> impl Unpin where T: Unpin, K: Unpin { a }
fn MultiRegister_is_UnwindSafe<K, T>(a: rt::history::objects::MultiRegister<K, T>) -> impl std::panic::UnwindSafe where T: std::panic::UnwindSafe, K: std::panic::UnwindSafe { a }
fn MultiRegister_new<K, T>(a: T) -> rt::history::objects::MultiRegister<K, T> { <rt::history::objects::MultiRegister<K, T>>::new(a) }
fn MutexOp_is_Clone(a: rt::history::objects::MutexOp) -> impl Clone { a }
fn MutexOp_is_Debug(a: rt::history::objects::MutexOp) -> impl std::fmt::Debug { a }
fn MutexOp_is_Eq(a: rt::history::objects::MutexOp) -> impl Eq { a }
fn MutexOp_is_Ord(a: rt::history::objects::MutexOp) -> impl Ord { a }
fn MutexOp_is_PartialEq(a: rt::history::objects::MutexOp) -> impl PartialEq { a }
fn MutexOp_is_PartialOrd(a: rt::history::objects::MutexOp) -> impl PartialOrd { a }
fn MutexOp_is_RefUnwindSafe(a: rt::history::objects::MutexOp) -> impl std::panic::RefUnwindSafe { a }
fn MutexOp_is_Send(a: rt::history::objects::MutexOp) -> impl Send { a }
fn MutexOp_is_Sync(a: rt::history::objects::MutexOp) -> impl Sync { a }
fn MutexOp_is_Unpin(a: rt::history::objects::MutexOp) -> impl Unpin { a }
fn MutexOp_is_UnwindSafe(a: rt::history::objects::MutexOp) -> impl std::panic::UnwindSafe { a }
fn MutexOp_is_Value(a: rt::history::objects::MutexOp) -> impl rt::Value { a }
fn Mutex_is_Clone(a: rt::history::objects::Mutex) -> impl Clone { a }
fn Mutex_is_Copy(a: rt::history::objects::Mutex) -> impl Copy { a }
fn Mutex_is_Debug(a: rt::history::objects::Mutex) -> impl std::fmt::Debug { a }
fn Mutex_is_Default(a: rt::history::objects::Mutex) -> impl Default { a }
fn Mutex_is_Object(a: rt::history::objects::Mutex) -> impl rt::history::Object<Op = rt::history::objects::MutexOp, Ret = (), State = bool> { a }
fn Mutex_is_RefUnwindSafe(a: rt::history::objects::Mutex) -> impl std::panic::RefUnwindSafe { a }
fn Mutex_is_Send(a: rt::history::objects::Mutex) -> impl Send { a }
fn Mutex_is_Sync(a: rt::history::objects::Mutex) -> impl Sync { a }
fn Mutex_is_Unpin(a: rt::history::objects::Mutex) -> impl Unpin { a }
fn Mutex_is_UnwindSafe(a: rt::history::objects::Mutex) -> impl std::panic::UnwindSafe { a }
fn Object_bounds<This>(a: This) -> impl Sync where This: rt::history::Object { a }
fn Object_bounds_2<This>(a: This::Op) -> impl rt::Value where This: rt::history::Object { a }
fn Object_bounds_3<This>(a: This::Ret) -> impl rt::Value where This: rt::history::Object { a }
fn Object_bounds_4<This>(a: This::State) -> impl rt::Value where This: rt::history::Object { a }
fn Object_initial<'this, This>(a: &'this This) -> This::State where This: rt::history::Object { <This as rt::history::Object>::initial(a) }
fn Object_is_read_only<'this, This>(a: &'this This, b: &This::Op, c: Option<&This::Ret>) -> bool where This: rt::history::Object { <This as rt::history::Object>::is_read_only(a, b, c) }
fn Object_key<'this, This>(a: &'this This, b: &This::Op) -> Option<u64> where This: rt::history::Object { <This as rt::history::Object>::key(a, b) }
fn Object_step<'this, This>(a: &'this This, b: &This::State, c: &This::Op, d: Option<&This::Ret>, e: &mut Vec<This::State>) where This: rt::history::Object { <This as rt::history::Object>::step(a, b, c, d, e) }
fn OccupiedEntry_get<'this, 'a, K, V>(a: &'this rt::collections::OccupiedEntry<'a, K, V>) -> &'this V where K: rt::Value, V: Clone { <rt::collections::OccupiedEntry<'a, K, V>>::get(a) }
fn OccupiedEntry_get_mut<'this, 'a, K, V>(a: &'this mut rt::collections::OccupiedEntry<'a, K, V>) -> &'this mut V where K: rt::Value, V: Clone { <rt::collections::OccupiedEntry<'a, K, V>>::get_mut(a) }
fn OccupiedEntry_insert<'this, 'a, K, V>(a: &'this mut rt::collections::OccupiedEntry<'a, K, V>, b: V) -> V where K: rt::Value, V: Clone { <rt::collections::OccupiedEntry<'a, K, V>>::insert(a, b) }
fn OccupiedEntry_into_mut<'a, K, V>(a: rt::collections::OccupiedEntry<'a, K, V>) -> &'a mut V where K: rt::Value, V: Clone { <rt::collections::OccupiedEntry<'a, K, V>>::into_mut(a) }
fn OccupiedEntry_is_RefUnwindSafe<'a, K, V>(a: rt::collections::OccupiedEntry<'a, K, V>) -> impl std::panic::RefUnwindSafe where K: std::panic::RefUnwindSafe, V: std::panic::RefUnwindSafe { a }
fn OccupiedEntry_is_Send<'a, K, V>(a: rt::collections::OccupiedEntry<'a, K, V>) -> impl Send where K: Send + Sync, V: Sync + Send { a }
fn OccupiedEntry_is_Sync<'a, K, V>(a: rt::collections::OccupiedEntry<'a, K, V>) -> impl Sync where K: Sync + Send, V: Sync + Send { a }
fn OccupiedEntry_is_Unpin<'a, K, V>(a: rt::collections::OccupiedEntry<'a, K, V>) -> impl Unpin where K: Unpin { a }
fn OccupiedEntry_key<'this, 'a, K, V>(a: &'this rt::collections::OccupiedEntry<'a, K, V>) -> &'this K where K: rt::Value, V: Clone { <rt::collections::OccupiedEntry<'a, K, V>>::key(a) }
fn OccupiedEntry_remove<'a, K, V>(a: rt::collections::OccupiedEntry<'a, K, V>) -> V where K: rt::Value, V: Clone { <rt::collections::OccupiedEntry<'a, K, V>>::remove(a) }
fn OccupiedEntry_remove_entry<'a, K, V>(a: rt::collections::OccupiedEntry<'a, K, V>) -> (K, V) where K: rt::Value, V: Clone { <rt::collections::OccupiedEntry<'a, K, V>>::remove_entry(a) }
fn OpenCall_failed<Op, Ret>(a: rt::history::OpenCall<'_, Op, Ret>) { <rt::history::OpenCall<'_, Op, Ret>>::failed(a) }
fn OpenCall_is_Debug<'a, Op, Ret>(a: rt::history::OpenCall<'a, Op, Ret>) -> impl std::fmt::Debug where Op: std::fmt::Debug, Ret: std::fmt::Debug { a }
fn OpenCall_is_RefUnwindSafe<'a, Op, Ret>(a: rt::history::OpenCall<'a, Op, Ret>) -> impl std::panic::RefUnwindSafe where Op: std::panic::RefUnwindSafe, Ret: std::panic::RefUnwindSafe { a }
fn OpenCall_is_Send<'a, Op, Ret>(a: rt::history::OpenCall<'a, Op, Ret>) -> impl Send where Op: Send, Ret: Send { a }
fn OpenCall_is_Sync<'a, Op, Ret>(a: rt::history::OpenCall<'a, Op, Ret>) -> impl Sync where Op: Sync + Send, Ret: Sync + Send { a }
fn OpenCall_is_Unpin<'a, Op, Ret>(a: rt::history::OpenCall<'a, Op, Ret>) -> impl Unpin where Op: Unpin, Ret: Unpin { a }
fn OpenCall_is_UnwindSafe<'a, Op, Ret>(a: rt::history::OpenCall<'a, Op, Ret>) -> impl std::panic::UnwindSafe where Op: std::panic::UnwindSafe, Ret: std::panic::UnwindSafe { a }
fn OpenCall_returned<Op, Ret>(a: rt::history::OpenCall<'_, Op, Ret>, b: Ret) { <rt::history::OpenCall<'_, Op, Ret>>::returned(a, b) }
fn Operation_client<'this, Op, Ret>(a: &'this rt::history::Operation<Op, Ret>) -> usize { <rt::history::Operation<Op, Ret>>::client(a) }
fn Operation_is_Clone<Op, Ret>(a: rt::history::Operation<Op, Ret>) -> impl Clone where Op: Clone, Ret: Clone { a }
fn Operation_is_Debug<Op, Ret>(a: rt::history::Operation<Op, Ret>) -> impl std::fmt::Debug where Op: std::fmt::Debug, Ret: std::fmt::Debug { a }
fn Operation_is_Eq<Op, Ret>(a: rt::history::Operation<Op, Ret>) -> impl Eq where Op: Eq, Ret: Eq { a }
fn Operation_is_Ord<Op, Ret>(a: rt::history::Operation<Op, Ret>) -> impl Ord where Op: Ord, Ret: Ord { a }
fn Operation_is_PartialEq<Op, Ret>(a: rt::history::Operation<Op, Ret>) -> impl PartialEq where Op: PartialEq, Ret: PartialEq { a }
fn Operation_is_PartialOrd<Op, Ret>(a: rt::history::Operation<Op, Ret>) -> impl PartialOrd where Op: PartialOrd, Ret: PartialOrd { a }
fn Operation_is_RefUnwindSafe<Op, Ret>(a: rt::history::Operation<Op, Ret>) -> impl std::panic::RefUnwindSafe where Op: std::panic::RefUnwindSafe, Ret: std::panic::RefUnwindSafe { a }
fn Operation_is_Send<Op, Ret>(a: rt::history::Operation<Op, Ret>) -> impl Send where Op: Send, Ret: Send { a }
fn Operation_is_Sync<Op, Ret>(a: rt::history::Operation<Op, Ret>) -> impl Sync where Op: Sync, Ret: Sync { a }
fn Operation_is_Unpin<Op, Ret>(a: rt::history::Operation<Op, Ret>) -> impl Unpin where Op: Unpin, Ret: Unpin { a }
fn Operation_is_UnwindSafe<Op, Ret>(a: rt::history::Operation<Op, Ret>) -> impl std::panic::UnwindSafe where Op: std::panic::UnwindSafe, Ret: std::panic::UnwindSafe { a }
fn Operation_is_Value<Op, Ret>(a: rt::history::Operation<Op, Ret>) -> impl rt::Value where Op: rt::Value, Ret: rt::Value { a }
fn Operation_is_failed<'this, Op, Ret>(a: &'this rt::history::Operation<Op, Ret>) -> bool { <rt::history::Operation<Op, Ret>>::is_failed(a) }
fn Operation_op<'this, Op, Ret>(a: &'this rt::history::Operation<Op, Ret>) -> &'this Op { <rt::history::Operation<Op, Ret>>::op(a) }
fn Operation_ret<'this, Op, Ret>(a: &'this rt::history::Operation<Op, Ret>) -> Option<&'this Ret> { <rt::history::Operation<Op, Ret>>::ret(a) }
fn Option_is_Value<T>(a: Option<T>) -> impl rt::Value where T: rt::Value { a }
fn PropertyVerdict_is_Clone(a: rt::PropertyVerdict) -> impl Clone { a }
fn PropertyVerdict_is_Copy(a: rt::PropertyVerdict) -> impl Copy { a }
fn PropertyVerdict_is_Debug(a: rt::PropertyVerdict) -> impl std::fmt::Debug { a }
fn PropertyVerdict_is_Eq(a: rt::PropertyVerdict) -> impl Eq { a }
fn PropertyVerdict_is_PartialEq(a: rt::PropertyVerdict) -> impl PartialEq { a }
fn PropertyVerdict_is_RefUnwindSafe(a: rt::PropertyVerdict) -> impl std::panic::RefUnwindSafe { a }
fn PropertyVerdict_is_Send(a: rt::PropertyVerdict) -> impl Send { a }
fn PropertyVerdict_is_Sync(a: rt::PropertyVerdict) -> impl Sync { a }
fn PropertyVerdict_is_Unpin(a: rt::PropertyVerdict) -> impl Unpin { a }
fn PropertyVerdict_is_UnwindSafe(a: rt::PropertyVerdict) -> impl std::panic::UnwindSafe { a }
fn QueueOp_is_Clone<T>(a: rt::history::objects::QueueOp<T>) -> impl Clone where T: Clone { a }
fn QueueOp_is_Debug<T>(a: rt::history::objects::QueueOp<T>) -> impl std::fmt::Debug where T: std::fmt::Debug { a }
fn QueueOp_is_Eq<T>(a: rt::history::objects::QueueOp<T>) -> impl Eq where T: Eq { a }
fn QueueOp_is_Ord<T>(a: rt::history::objects::QueueOp<T>) -> impl Ord where T: Ord { a }
fn QueueOp_is_PartialEq<T>(a: rt::history::objects::QueueOp<T>) -> impl PartialEq where T: PartialEq { a }
fn QueueOp_is_PartialOrd<T>(a: rt::history::objects::QueueOp<T>) -> impl PartialOrd where T: PartialOrd { a }
fn QueueOp_is_RefUnwindSafe<T>(a: rt::history::objects::QueueOp<T>) -> impl std::panic::RefUnwindSafe where T: std::panic::RefUnwindSafe { a }
fn QueueOp_is_Send<T>(a: rt::history::objects::QueueOp<T>) -> impl Send where T: Send { a }
fn QueueOp_is_Sync<T>(a: rt::history::objects::QueueOp<T>) -> impl Sync where T: Sync { a }
fn QueueOp_is_Unpin<T>(a: rt::history::objects::QueueOp<T>) -> impl Unpin where T: Unpin { a }
fn QueueOp_is_UnwindSafe<T>(a: rt::history::objects::QueueOp<T>) -> impl std::panic::UnwindSafe where T: std::panic::UnwindSafe { a }
fn QueueOp_is_Value<T>(a: rt::history::objects::QueueOp<T>) -> impl rt::Value where T: rt::Value { a }
fn Queue_is_Clone<T>(a: rt::history::objects::Queue<T>) -> impl Clone where T: Clone { a }
fn Queue_is_Debug<T>(a: rt::history::objects::Queue<T>) -> impl std::fmt::Debug where T: std::fmt::Debug { a }
fn Queue_is_Default<T>(a: rt::history::objects::Queue<T>) -> impl Default where T: Default { a }
fn Queue_is_Object<T>(a: rt::history::objects::Queue<T>) -> impl rt::history::Object<Op = rt::history::objects::QueueOp<T>, Ret = Option<T>, State = Vec<T>> where T: rt::Value { a }
fn Queue_is_RefUnwindSafe<T>(a: rt::history::objects::Queue<T>) -> impl std::panic::RefUnwindSafe where T: std::panic::RefUnwindSafe { a }
fn Queue_is_Send<T>(a: rt::history::objects::Queue<T>) -> impl Send where T: Send { a }
fn Queue_is_Sync<T>(a: rt::history::objects::Queue<T>) -> impl Sync where T: Sync { a }
fn Queue_is_Unpin<T>(a: rt::history::objects::Queue<T>) -> impl Unpin where T: Unpin { a }
fn Queue_is_UnwindSafe<T>(a: rt::history::objects::Queue<T>) -> impl std::panic::UnwindSafe where T: std::panic::UnwindSafe { a }
fn Queue_new<T>() -> rt::history::objects::Queue<T> { <rt::history::objects::Queue<T>>::new() }
fn Record_f<'this>(a: &'this rt::history::Record) -> &'this str { <rt::history::Record>::f(a) }
fn Record_is_Clone(a: rt::history::Record) -> impl Clone { a }
fn Record_is_Debug(a: rt::history::Record) -> impl std::fmt::Debug { a }
fn Record_is_RefUnwindSafe(a: rt::history::Record) -> impl std::panic::RefUnwindSafe { a }
fn Record_is_Send(a: rt::history::Record) -> impl Send { a }
fn Record_is_Sync(a: rt::history::Record) -> impl Sync { a }
fn Record_is_Unpin(a: rt::history::Record) -> impl Unpin { a }
fn Record_is_UnwindSafe(a: rt::history::Record) -> impl std::panic::UnwindSafe { a }
fn Record_key<'this, T>(a: &'this rt::history::Record) -> Result<T, String> where T: serde::de::DeserializeOwned { <rt::history::Record>::key::<T>(a) }
fn Record_value<'this, T>(a: &'this rt::history::Record) -> Result<T, String> where T: serde::de::DeserializeOwned { <rt::history::Record>::value::<T>(a) }
fn Recorder_create<E>(a: impl AsRef<std::path::Path>) -> std::io::Result<rt::Recorder<E>> where E: serde::ser::Serialize { <rt::Recorder<E>>::create(a) }
fn Recorder_flush<'this, E>(a: &'this rt::Recorder<E>) -> std::io::Result<()> { <rt::Recorder<E>>::flush(a) }
fn Recorder_in_memory<E>() -> rt::Recorder<E> { <rt::Recorder<E>>::in_memory() }
fn Recorder_is_Clone<E>(a: rt::Recorder<E>) -> impl Clone { a }
fn Recorder_is_Debug<E>(a: rt::Recorder<E>) -> impl std::fmt::Debug { a }
fn Recorder_is_RefUnwindSafe<E>(a: rt::Recorder<E>) -> impl std::panic::RefUnwindSafe { a }
fn Recorder_is_Send<E>(a: rt::Recorder<E>) -> impl Send where E: Send { a }
fn Recorder_is_Sync<E>(a: rt::Recorder<E>) -> impl Sync where E: Send { a }
fn Recorder_is_Unpin<E>(a: rt::Recorder<E>) -> impl Unpin { a }
fn Recorder_is_UnwindSafe<E>(a: rt::Recorder<E>) -> impl std::panic::UnwindSafe { a }
fn Recorder_record<'this, E>(a: &'this rt::Recorder<E>, b: E) { <rt::Recorder<E>>::record(a, b) }
fn Recorder_take_log<'this, E>(a: &'this rt::Recorder<E>) -> rt::Log<E> { <rt::Recorder<E>>::take_log(a) }
fn Recorder_to_writer<E>(a: impl std::io::Write + Send + 'static) -> rt::Recorder<E> where E: serde::ser::Serialize { <rt::Recorder<E>>::to_writer(a) }
fn RegisterOp_is_Clone<T>(a: rt::history::objects::RegisterOp<T>) -> impl Clone where T: Clone { a }
fn RegisterOp_is_Debug<T>(a: rt::history::objects::RegisterOp<T>) -> impl std::fmt::Debug where T: std::fmt::Debug { a }
fn RegisterOp_is_Eq<T>(a: rt::history::objects::RegisterOp<T>) -> impl Eq where T: Eq { a }
fn RegisterOp_is_Ord<T>(a: rt::history::objects::RegisterOp<T>) -> impl Ord where T: Ord { a }
fn RegisterOp_is_PartialEq<T>(a: rt::history::objects::RegisterOp<T>) -> impl PartialEq where T: PartialEq { a }
fn RegisterOp_is_PartialOrd<T>(a: rt::history::objects::RegisterOp<T>) -> impl PartialOrd where T: PartialOrd { a }
fn RegisterOp_is_RefUnwindSafe<T>(a: rt::history::objects::RegisterOp<T>) -> impl std::panic::RefUnwindSafe where T: std::panic::RefUnwindSafe { a }
fn RegisterOp_is_Send<T>(a: rt::history::objects::RegisterOp<T>) -> impl Send where T: Send { a }
fn RegisterOp_is_Sync<T>(a: rt::history::objects::RegisterOp<T>) -> impl Sync where T: Sync { a }
fn RegisterOp_is_Unpin<T>(a: rt::history::objects::RegisterOp<T>) -> impl Unpin where T: Unpin { a }
fn RegisterOp_is_UnwindSafe<T>(a: rt::history::objects::RegisterOp<T>) -> impl std::panic::UnwindSafe where T: std::panic::UnwindSafe { a }
fn RegisterOp_is_Value<T>(a: rt::history::objects::RegisterOp<T>) -> impl rt::Value where T: rt::Value { a }
fn Register_is_Clone<T>(a: rt::history::objects::Register<T>) -> impl Clone where T: Clone { a }
fn Register_is_Debug<T>(a: rt::history::objects::Register<T>) -> impl std::fmt::Debug where T: std::fmt::Debug { a }
fn Register_is_Object<T>(a: rt::history::objects::Register<T>) -> impl rt::history::Object<Op = rt::history::objects::RegisterOp<T>, Ret = Option<T>, State = T> where T: rt::Value { a }
fn Register_is_RefUnwindSafe<T>(a: rt::history::objects::Register<T>) -> impl std::panic::RefUnwindSafe where T: std::panic::RefUnwindSafe { a }
fn Register_is_Send<T>(a: rt::history::objects::Register<T>) -> impl Send where T: Send { a }
fn Register_is_Sync<T>(a: rt::history::objects::Register<T>) -> impl Sync where T: Sync { a }
fn Register_is_Unpin<T>(a: rt::history::objects::Register<T>) -> impl Unpin where T: Unpin { a }
fn Register_is_UnwindSafe<T>(a: rt::history::objects::Register<T>) -> impl std::panic::UnwindSafe where T: std::panic::UnwindSafe { a }
fn Register_new<T>(a: T) -> rt::history::objects::Register<T> { <rt::history::objects::Register<T>>::new(a) }
fn Rejection_cut_down<'this>(a: &'this rt::history::Rejection) -> &'this [usize] { <rt::history::Rejection>::cut_down(a) }
fn Rejection_is_Clone(a: rt::history::Rejection) -> impl Clone { a }
fn Rejection_is_Debug(a: rt::history::Rejection) -> impl std::fmt::Debug { a }
fn Rejection_is_RefUnwindSafe(a: rt::history::Rejection) -> impl std::panic::RefUnwindSafe { a }
fn Rejection_is_Send(a: rt::history::Rejection) -> impl Send { a }
fn Rejection_is_Sync(a: rt::history::Rejection) -> impl Sync { a }
fn Rejection_is_Unpin(a: rt::history::Rejection) -> impl Unpin { a }
fn Rejection_is_UnwindSafe(a: rt::history::Rejection) -> impl std::panic::UnwindSafe { a }
fn Rejection_line<'this>(a: &'this rt::history::Rejection) -> Option<usize> { <rt::history::Rejection>::line(a) }
fn Rejection_longest_order<'this>(a: &'this rt::history::Rejection) -> &'this [usize] { <rt::history::Rejection>::longest_order(a) }
fn Rejection_operation<'this>(a: &'this rt::history::Rejection) -> usize { <rt::history::Rejection>::operation(a) }
fn Rejection_state<'this>(a: &'this rt::history::Rejection) -> &'this str { <rt::history::Rejection>::state(a) }
fn Replay_drive<'a, M, S, E>(a: rt::Replay<'a, M>, b: impl FnMut(&M::State) -> S, c: impl FnMut(&mut S, &M::Step) -> E, d: impl Fn(&E, &rt::Matcher<M>) -> rt::Matched) -> rt::DriveReport<M> where M: rt::Model, E: std::fmt::Debug { <rt::Replay<'a, M>>::drive::<S, E>(a, b, c, d) }
async fn Replay_drive_async<'a, M, S, E>(a: rt::Replay<'a, M>, b: impl AsyncFnMut(&M::State) -> S, c: impl AsyncFnMut(&mut S, &M::Step) -> E, d: impl Fn(&E, &rt::Matcher<M>) -> rt::Matched) -> rt::DriveReport<M> where M: rt::Model, E: std::fmt::Debug { <rt::Replay<'a, M>>::drive_async::<S, E>(a, b, c, d).await }
fn Replay_is_Debug<'this, M>(a: rt::Replay<'this, M>) -> impl std::fmt::Debug where M: rt::Model { a }
fn Replay_is_RefUnwindSafe<'a>(a: rt::Replay<'a, crate::sample::Spec>) -> impl std::panic::RefUnwindSafe { a }
fn Replay_is_Send<'a>(a: rt::Replay<'a, crate::sample::Spec>) -> impl Send { a }
fn Replay_is_Sync<'a>(a: rt::Replay<'a, crate::sample::Spec>) -> impl Sync { a }
fn Replay_is_Unpin<'a>(a: rt::Replay<'a, crate::sample::Spec>) -> impl Unpin { a }
fn Replay_is_UnwindSafe<'a>(a: rt::Replay<'a, crate::sample::Spec>) -> impl std::panic::UnwindSafe { a }
fn Replay_run<'a, M>(a: rt::Replay<'a, M>) -> rt::DriveReport<M> where M: rt::Model { <rt::Replay<'a, M>>::run(a) }
fn Result_is_Value<T, E>(a: Result<T, E>) -> impl rt::Value where T: rt::Value, E: rt::Value { a }
fn SeqIntoIter_is_Clone<T>(a: rt::collections::SeqIntoIter<T>) -> impl Clone where T: Clone { a }
fn SeqIntoIter_is_DoubleEndedIterator<T>(a: rt::collections::SeqIntoIter<T>) -> impl DoubleEndedIterator where T: Clone { a }
fn SeqIntoIter_is_ExactSizeIterator<T>(a: rt::collections::SeqIntoIter<T>) -> impl ExactSizeIterator where T: Clone { a }
fn SeqIntoIter_is_FusedIterator<T>(a: rt::collections::SeqIntoIter<T>) -> impl std::iter::FusedIterator where T: Clone { a }
fn SeqIntoIter_is_Iterator<T>(a: rt::collections::SeqIntoIter<T>) -> impl Iterator<Item = T> where T: Clone { a }
fn SeqIntoIter_is_RefUnwindSafe<T>(a: rt::collections::SeqIntoIter<T>) -> impl std::panic::RefUnwindSafe where T: std::panic::RefUnwindSafe { a }
fn SeqIntoIter_is_Send<T>(a: rt::collections::SeqIntoIter<T>) -> impl Send where T: Sync + Send { a }
fn SeqIntoIter_is_Sync<T>(a: rt::collections::SeqIntoIter<T>) -> impl Sync where T: Sync + Send { a }
fn SeqIntoIter_is_Unpin<T>(a: rt::collections::SeqIntoIter<T>) -> impl Unpin where T: Unpin { a }
fn SeqIntoIter_is_UnwindSafe<T>(a: rt::collections::SeqIntoIter<T>) -> impl std::panic::UnwindSafe where T: std::panic::RefUnwindSafe + std::panic::UnwindSafe { a }
fn SeqIter_is_Clone<'a, T>(a: rt::collections::SeqIter<'a, T>) -> impl Clone where T: Clone { a }
fn SeqIter_is_DoubleEndedIterator<'this, T>(a: rt::collections::SeqIter<'this, T>) -> impl DoubleEndedIterator where T: Clone { a }
fn SeqIter_is_ExactSizeIterator<'this, T>(a: rt::collections::SeqIter<'this, T>) -> impl ExactSizeIterator where T: Clone { a }
fn SeqIter_is_FusedIterator<'this, T>(a: rt::collections::SeqIter<'this, T>) -> impl std::iter::FusedIterator where T: Clone { a }
fn SeqIter_is_Iterator<'a, T>(a: rt::collections::SeqIter<'a, T>) -> impl Iterator<Item = &'a T> where T: Clone { a }
fn SeqIter_is_RefUnwindSafe<'a, T>(a: rt::collections::SeqIter<'a, T>) -> impl std::panic::RefUnwindSafe where T: std::panic::RefUnwindSafe + std::panic::UnwindSafe { a }
fn SeqIter_is_Send<'a, T>(a: rt::collections::SeqIter<'a, T>) -> impl Send where T: Sync + Send { a }
fn SeqIter_is_Sync<'a, T>(a: rt::collections::SeqIter<'a, T>) -> impl Sync where T: Sync + Send { a }
fn SeqIter_is_Unpin<'a, T>(a: rt::collections::SeqIter<'a, T>) -> impl Unpin { a }
fn SeqIter_is_UnwindSafe<'a, T>(a: rt::collections::SeqIter<'a, T>) -> impl std::panic::UnwindSafe where T: std::panic::RefUnwindSafe + std::panic::UnwindSafe { a }
fn Seq_append<'this, T>(a: &'this mut rt::Seq<T>, b: &mut rt::Seq<T>) where T: Clone { <rt::Seq<T>>::append(a, b) }
fn Seq_as_mut_slice<'this, T>(a: &'this mut rt::Seq<T>) -> &'this mut [T] where T: Clone { <rt::Seq<T>>::as_mut_slice(a) }
fn Seq_as_slice<'this, T>(a: &'this rt::Seq<T>) -> &'this [T] where T: Clone { <rt::Seq<T>>::as_slice(a) }
fn Seq_clear<'this, T>(a: &'this mut rt::Seq<T>) where T: Clone { <rt::Seq<T>>::clear(a) }
fn Seq_concat<'this, T>(a: &'this rt::Seq<rt::Seq<T>>) -> rt::Seq<T> where T: Clone { <rt::Seq<rt::Seq<T>>>::concat(a) }
fn Seq_contains<'this, T>(a: &'this rt::Seq<T>, b: &T) -> bool where T: Clone, T: rt::Value { <rt::Seq<T>>::contains::<T>(a, b) }
fn Seq_dedup<'this, T>(a: &'this mut rt::Seq<T>) where T: Clone, T: PartialEq { <rt::Seq<T>>::dedup(a) }
fn Seq_dedup_by<'this, T>(a: &'this mut rt::Seq<T>, b: impl FnMut(&mut T, &mut T) -> bool) where T: Clone { <rt::Seq<T>>::dedup_by(a, b) }
fn Seq_dedup_by_key<'this, T, K>(a: &'this mut rt::Seq<T>, b: impl FnMut(&mut T) -> K) where T: Clone, K: PartialEq { <rt::Seq<T>>::dedup_by_key::<K>(a, b) }
fn Seq_drain<'this, T>(a: &'this mut rt::Seq<T>, b: std::ops::Range<usize>) -> rt::collections::SeqIntoIter<T> where T: Clone { <rt::Seq<T>>::drain(a, b) }
fn Seq_extend_from_slice<'this, T>(a: &'this mut rt::Seq<T>, b: &[T]) where T: Clone { <rt::Seq<T>>::extend_from_slice(a, b) }
fn Seq_extend_from_within<'this, T>(a: &'this mut rt::Seq<T>, b: std::ops::Range<usize>) where T: Clone { <rt::Seq<T>>::extend_from_within(a, b) }
fn Seq_first<'this, T>(a: &'this rt::Seq<T>) -> Option<&'this T> where T: Clone { <rt::Seq<T>>::first(a) }
fn Seq_first_mut<'this, T>(a: &'this mut rt::Seq<T>) -> Option<&'this mut T> where T: Clone { <rt::Seq<T>>::first_mut(a) }
fn Seq_get<'this, T>(a: &'this rt::Seq<T>, b: u8) -> Option<&'this T> where T: Clone { <rt::Seq<T>>::get(a, b) }
fn Seq_get_mut<'this, T>(a: &'this mut rt::Seq<T>, b: u8) -> Option<&'this mut T> where T: Clone { <rt::Seq<T>>::get_mut(a, b) }
fn Seq_insert<'this, T>(a: &'this mut rt::Seq<T>, b: u8, c: T) where T: Clone { <rt::Seq<T>>::insert(a, b, c) }
fn Seq_is_AsRef<T>(a: rt::Seq<T>) -> impl AsRef<[T]> where T: Clone { a }
fn Seq_is_Clone<T>(a: rt::Seq<T>) -> impl Clone where T: Clone { a }
fn Seq_is_Debug<T>(a: rt::Seq<T>) -> impl std::fmt::Debug where T: Clone + std::fmt::Debug { a }
fn Seq_is_Default<T>(a: rt::Seq<T>) -> impl Default { a }
fn Seq_is_Deref<T>(a: rt::Seq<T>) -> impl std::ops::Deref<Target = [T]> where T: Clone { a }
fn Seq_is_DerefMut<T>(a: rt::Seq<T>) -> impl std::ops::DerefMut where T: Clone { a }
fn Seq_is_Deserialize<'de, T>(a: rt::Seq<T>) -> impl serde::de::Deserialize<'de> where T: Clone + serde::de::Deserialize<'de> { a }
fn Seq_is_Eq<T>(a: rt::Seq<T>) -> impl Eq where T: Clone + Eq { a }
fn Seq_is_Extend<'a, T>(a: rt::Seq<T>) -> impl Extend<&'a T> where T: Clone { a }
fn Seq_is_Extend_2<T>(a: rt::Seq<T>) -> impl Extend<T> where T: Clone { a }
fn Seq_is_From<'this, T>(a: rt::Seq<T>) -> impl From<&'this [T]> where T: Clone { a }
fn Seq_is_From_2<T, const N: usize>(a: rt::Seq<T>) -> impl From<[T; N]> where T: Clone { a }
fn Seq_is_From_3<T>(a: rt::Seq<T>) -> impl From<Vec<T>> where T: Clone { a }
fn Seq_is_FromIterator<T>(a: rt::Seq<T>) -> impl FromIterator<T> where T: Clone { a }
fn Seq_is_Hash<T>(a: rt::Seq<T>) -> impl std::hash::Hash where T: rt::Value { a }
fn Seq_is_Index<T>(a: rt::Seq<T>) -> impl std::ops::Index<std::ops::Range<u8>, Output = [T]> where T: Clone { a }
fn Seq_is_Index_2<T>(a: rt::Seq<T>) -> impl std::ops::Index<std::ops::RangeFrom<u8>, Output = [T]> where T: Clone { a }
fn Seq_is_Index_3<T>(a: rt::Seq<T>) -> impl std::ops::Index<std::ops::RangeFull, Output = [T]> where T: Clone { a }
fn Seq_is_Index_4<T>(a: rt::Seq<T>) -> impl std::ops::Index<std::ops::RangeInclusive<u8>, Output = [T]> where T: Clone { a }
fn Seq_is_Index_5<T>(a: rt::Seq<T>) -> impl std::ops::Index<std::ops::RangeTo<u8>, Output = [T]> where T: Clone { a }
fn Seq_is_Index_6<T>(a: rt::Seq<T>) -> impl std::ops::Index<std::ops::RangeToInclusive<u8>, Output = [T]> where T: Clone { a }
fn Seq_is_Index_7<T>(a: rt::Seq<T>) -> impl std::ops::Index<u8, Output = T> where T: Clone { a }
fn Seq_is_IndexMut<T>(a: rt::Seq<T>) -> impl std::ops::IndexMut<std::ops::Range<u8>> where T: Clone { a }
fn Seq_is_IndexMut_2<T>(a: rt::Seq<T>) -> impl std::ops::IndexMut<std::ops::RangeFrom<u8>> where T: Clone { a }
fn Seq_is_IndexMut_3<T>(a: rt::Seq<T>) -> impl std::ops::IndexMut<std::ops::RangeFull> where T: Clone { a }
fn Seq_is_IndexMut_4<T>(a: rt::Seq<T>) -> impl std::ops::IndexMut<std::ops::RangeInclusive<u8>> where T: Clone { a }
fn Seq_is_IndexMut_5<T>(a: rt::Seq<T>) -> impl std::ops::IndexMut<std::ops::RangeTo<u8>> where T: Clone { a }
fn Seq_is_IndexMut_6<T>(a: rt::Seq<T>) -> impl std::ops::IndexMut<std::ops::RangeToInclusive<u8>> where T: Clone { a }
fn Seq_is_IndexMut_7<T>(a: rt::Seq<T>) -> impl std::ops::IndexMut<u8> where T: Clone { a }
fn Seq_is_IntoIterator<'a, T>(a: &'a rt::Seq<T>) -> impl IntoIterator<Item = &'a T, IntoIter = rt::collections::SeqIter<'a, T>> where T: Clone { a }
fn Seq_is_IntoIterator_2<T>(a: rt::Seq<T>) -> impl IntoIterator<Item = T, IntoIter = rt::collections::SeqIntoIter<T>> where T: Clone { a }
fn Seq_is_Ord<T>(a: rt::Seq<T>) -> impl Ord where T: Clone + Ord { a }
fn Seq_is_PartialEq<'this, T>(a: rt::Seq<T>) -> impl PartialEq<&'this [T]> where T: Clone + Eq { a }
fn Seq_is_PartialEq_2<T, const N: usize>(a: rt::Seq<T>) -> impl PartialEq<[T; N]> where T: Clone + Eq { a }
fn Seq_is_PartialEq_3<T>(a: rt::Seq<T>) -> impl PartialEq where T: Clone + Eq { a }
fn Seq_is_PartialEq_4<T>(a: rt::Seq<T>) -> impl PartialEq<Vec<T>> where T: Clone + Eq { a }
fn Seq_is_PartialEq_5<T>(a: rt::Seq<T>) -> impl PartialEq<[T]> where T: Clone + Eq { a }
fn Seq_is_PartialOrd<T>(a: rt::Seq<T>) -> impl PartialOrd where T: Clone + Ord { a }
fn Seq_is_RefUnwindSafe<T>(a: rt::Seq<T>) -> impl std::panic::RefUnwindSafe where T: std::panic::RefUnwindSafe + std::panic::UnwindSafe { a }
fn Seq_is_Send<T>(a: rt::Seq<T>) -> impl Send where T: Sync + Send { a }
fn Seq_is_Serialize<T>(a: rt::Seq<T>) -> impl serde::ser::Serialize where T: Clone + serde::ser::Serialize { a }
fn Seq_is_Sync<T>(a: rt::Seq<T>) -> impl Sync where T: Sync + Send { a }
fn Seq_is_Unpin<T>(a: rt::Seq<T>) -> impl Unpin where T: Unpin { a }
fn Seq_is_UnwindSafe<T>(a: rt::Seq<T>) -> impl std::panic::UnwindSafe where T: std::panic::RefUnwindSafe + std::panic::UnwindSafe { a }
fn Seq_is_Value<T>(a: rt::Seq<T>) -> impl rt::Value where T: rt::Value { a }
fn Seq_is_empty<'this, T>(a: &'this rt::Seq<T>) -> bool where T: Clone { <rt::Seq<T>>::is_empty(a) }
fn Seq_iter<'this, T>(a: &'this rt::Seq<T>) -> rt::collections::SeqIter<'this, T> where T: Clone { <rt::Seq<T>>::iter(a) }
fn Seq_last<'this, T>(a: &'this rt::Seq<T>) -> Option<&'this T> where T: Clone { <rt::Seq<T>>::last(a) }
fn Seq_last_mut<'this, T>(a: &'this mut rt::Seq<T>) -> Option<&'this mut T> where T: Clone { <rt::Seq<T>>::last_mut(a) }
fn Seq_len<'this, T>(a: &'this rt::Seq<T>) -> usize where T: Clone { <rt::Seq<T>>::len(a) }
const fn Seq_new<T>() -> rt::Seq<T> { <rt::Seq<T>>::new() }
fn Seq_pop<'this, T>(a: &'this mut rt::Seq<T>) -> Option<T> where T: Clone { <rt::Seq<T>>::pop(a) }
fn Seq_pop_front<'this, T>(a: &'this mut rt::Seq<T>) -> Option<T> where T: Clone { <rt::Seq<T>>::pop_front(a) }
fn Seq_pop_if<'this, T>(a: &'this mut rt::Seq<T>, b: impl FnOnce(&mut T) -> bool) -> Option<T> where T: Clone { <rt::Seq<T>>::pop_if(a, b) }
fn Seq_push<'this, T>(a: &'this mut rt::Seq<T>, b: T) where T: Clone { <rt::Seq<T>>::push(a, b) }
fn Seq_push_front<'this, T>(a: &'this mut rt::Seq<T>, b: T) where T: Clone { <rt::Seq<T>>::push_front(a, b) }
fn Seq_remove<'this, T>(a: &'this mut rt::Seq<T>, b: u8) -> T where T: Clone { <rt::Seq<T>>::remove(a, b) }
fn Seq_resize<'this, T>(a: &'this mut rt::Seq<T>, b: u8, c: T) where T: Clone { <rt::Seq<T>>::resize(a, b, c) }
fn Seq_resize_with<'this, T>(a: &'this mut rt::Seq<T>, b: u8, c: impl FnMut() -> T) where T: Clone { <rt::Seq<T>>::resize_with(a, b, c) }
fn Seq_retain<'this, T>(a: &'this mut rt::Seq<T>, b: impl FnMut(&T) -> bool) where T: Clone { <rt::Seq<T>>::retain(a, b) }
fn Seq_retain_mut<'this, T>(a: &'this mut rt::Seq<T>, b: impl FnMut(&mut T) -> bool) where T: Clone { <rt::Seq<T>>::retain_mut(a, b) }
fn Seq_splice<'this, T>(a: &'this mut rt::Seq<T>, b: std::ops::Range<usize>, c: impl IntoIterator<Item = T>) -> rt::collections::SeqIntoIter<T> where T: Clone { <rt::Seq<T>>::splice(a, b, c) }
fn Seq_split_off<'this, T>(a: &'this mut rt::Seq<T>, b: u8) -> rt::Seq<T> where T: Clone { <rt::Seq<T>>::split_off(a, b) }
fn Seq_swap<'this, T>(a: &'this mut rt::Seq<T>, b: u8, c: u8) where T: Clone { <rt::Seq<T>>::swap(a, b, c) }
fn Seq_swap_remove<'this, T>(a: &'this mut rt::Seq<T>, b: u8) -> T where T: Clone { <rt::Seq<T>>::swap_remove(a, b) }
fn Seq_truncate<'this, T>(a: &'this mut rt::Seq<T>, b: u8) where T: Clone { <rt::Seq<T>>::truncate(a, b) }
fn Seq_with_capacity<T>(a: usize) -> rt::Seq<T> { <rt::Seq<T>>::with_capacity(a) }
fn SetCombination_is_Clone<'a, T>(a: rt::collections::SetCombination<'a, T>) -> impl Clone where T: Clone + rt::Value { a }
fn SetCombination_is_FusedIterator<'this, T>(a: rt::collections::SetCombination<'this, T>) -> impl std::iter::FusedIterator where T: rt::Value { a }
fn SetCombination_is_Iterator<'a, T>(a: rt::collections::SetCombination<'a, T>) -> impl Iterator<Item = &'a T> where T: rt::Value { a }
fn SetCombination_is_RefUnwindSafe<'a, T>(a: rt::collections::SetCombination<'a, T>) -> impl std::panic::RefUnwindSafe where T: rt::Value, T: std::panic::RefUnwindSafe { a }
fn SetCombination_is_Send<'a, T>(a: rt::collections::SetCombination<'a, T>) -> impl Send where T: rt::Value { a }
fn SetCombination_is_Sync<'a, T>(a: rt::collections::SetCombination<'a, T>) -> impl Sync where T: rt::Value { a }
fn SetCombination_is_Unpin<'a, T>(a: rt::collections::SetCombination<'a, T>) -> impl Unpin where T: rt::Value { a }
fn SetCombination_is_UnwindSafe<'a, T>(a: rt::collections::SetCombination<'a, T>) -> impl std::panic::UnwindSafe where T: rt::Value, T: std::panic::RefUnwindSafe { a }
fn SetIntoIter_is_Clone<T>(a: rt::collections::SetIntoIter<T>) -> impl Clone where T: Clone { a }
fn SetIntoIter_is_DoubleEndedIterator<T>(a: rt::collections::SetIntoIter<T>) -> impl DoubleEndedIterator where T: rt::Value { a }
fn SetIntoIter_is_ExactSizeIterator<T>(a: rt::collections::SetIntoIter<T>) -> impl ExactSizeIterator where T: rt::Value { a }
fn SetIntoIter_is_FusedIterator<T>(a: rt::collections::SetIntoIter<T>) -> impl std::iter::FusedIterator where T: rt::Value { a }
fn SetIntoIter_is_Iterator<T>(a: rt::collections::SetIntoIter<T>) -> impl Iterator<Item = T> where T: rt::Value { a }
fn SetIntoIter_is_RefUnwindSafe<T>(a: rt::collections::SetIntoIter<T>) -> impl std::panic::RefUnwindSafe where T: std::panic::RefUnwindSafe { a }
fn SetIntoIter_is_Send<T>(a: rt::collections::SetIntoIter<T>) -> impl Send where T: Sync + Send { a }
fn SetIntoIter_is_Sync<T>(a: rt::collections::SetIntoIter<T>) -> impl Sync where T: Sync + Send { a }
fn SetIntoIter_is_Unpin<T>(a: rt::collections::SetIntoIter<T>) -> impl Unpin where T: Unpin { a }
fn SetIntoIter_is_UnwindSafe<T>(a: rt::collections::SetIntoIter<T>) -> impl std::panic::UnwindSafe where T: std::panic::RefUnwindSafe + std::panic::UnwindSafe { a }
fn SetIter_is_Clone<'a, T>(a: rt::collections::SetIter<'a, T>) -> impl Clone where T: Clone + rt::Value { a }
fn SetIter_is_DoubleEndedIterator<'this, T>(a: rt::collections::SetIter<'this, T>) -> impl DoubleEndedIterator where T: rt::Value { a }
fn SetIter_is_ExactSizeIterator<'this, T>(a: rt::collections::SetIter<'this, T>) -> impl ExactSizeIterator where T: rt::Value { a }
fn SetIter_is_FusedIterator<'this, T>(a: rt::collections::SetIter<'this, T>) -> impl std::iter::FusedIterator where T: rt::Value { a }
fn SetIter_is_Iterator<'a, T>(a: rt::collections::SetIter<'a, T>) -> impl Iterator<Item = &'a T> where T: rt::Value { a }
fn SetIter_is_RefUnwindSafe<'a, T>(a: rt::collections::SetIter<'a, T>) -> impl std::panic::RefUnwindSafe where T: rt::Value, T: std::panic::RefUnwindSafe { a }
fn SetIter_is_Send<'a, T>(a: rt::collections::SetIter<'a, T>) -> impl Send where T: rt::Value { a }
fn SetIter_is_Sync<'a, T>(a: rt::collections::SetIter<'a, T>) -> impl Sync where T: rt::Value { a }
fn SetIter_is_Unpin<'a, T>(a: rt::collections::SetIter<'a, T>) -> impl Unpin where T: rt::Value { a }
fn SetIter_is_UnwindSafe<'a, T>(a: rt::collections::SetIter<'a, T>) -> impl std::panic::UnwindSafe where T: rt::Value, T: std::panic::RefUnwindSafe { a }
fn SetObject_is_Clone<T>(a: rt::history::objects::SetObject<T>) -> impl Clone where T: Clone { a }
fn SetObject_is_Debug<T>(a: rt::history::objects::SetObject<T>) -> impl std::fmt::Debug where T: std::fmt::Debug { a }
fn SetObject_is_Default<T>(a: rt::history::objects::SetObject<T>) -> impl Default where T: Default { a }
fn SetObject_is_Object<T>(a: rt::history::objects::SetObject<T>) -> impl rt::history::Object<Op = rt::history::objects::SetOp<T>, Ret = rt::history::objects::SetRet<T>, State = std::collections::BTreeSet<T>> where T: rt::Value { a }
fn SetObject_is_RefUnwindSafe<T>(a: rt::history::objects::SetObject<T>) -> impl std::panic::RefUnwindSafe where T: std::panic::RefUnwindSafe { a }
fn SetObject_is_Send<T>(a: rt::history::objects::SetObject<T>) -> impl Send where T: Send { a }
fn SetObject_is_Sync<T>(a: rt::history::objects::SetObject<T>) -> impl Sync where T: Sync { a }
fn SetObject_is_Unpin<T>(a: rt::history::objects::SetObject<T>) -> impl Unpin where T: Unpin { a }
fn SetObject_is_UnwindSafe<T>(a: rt::history::objects::SetObject<T>) -> impl std::panic::UnwindSafe where T: std::panic::UnwindSafe { a }
fn SetObject_new<T>() -> rt::history::objects::SetObject<T> { <rt::history::objects::SetObject<T>>::new() }
fn SetOp_is_Clone<T>(a: rt::history::objects::SetOp<T>) -> impl Clone where T: Clone { a }
fn SetOp_is_Debug<T>(a: rt::history::objects::SetOp<T>) -> impl std::fmt::Debug where T: std::fmt::Debug { a }
fn SetOp_is_Eq<T>(a: rt::history::objects::SetOp<T>) -> impl Eq where T: Eq { a }
fn SetOp_is_Ord<T>(a: rt::history::objects::SetOp<T>) -> impl Ord where T: Ord { a }
fn SetOp_is_PartialEq<T>(a: rt::history::objects::SetOp<T>) -> impl PartialEq where T: PartialEq { a }
fn SetOp_is_PartialOrd<T>(a: rt::history::objects::SetOp<T>) -> impl PartialOrd where T: PartialOrd { a }
fn SetOp_is_RefUnwindSafe<T>(a: rt::history::objects::SetOp<T>) -> impl std::panic::RefUnwindSafe where T: std::panic::RefUnwindSafe { a }
fn SetOp_is_Send<T>(a: rt::history::objects::SetOp<T>) -> impl Send where T: Send { a }
fn SetOp_is_Sync<T>(a: rt::history::objects::SetOp<T>) -> impl Sync where T: Sync { a }
fn SetOp_is_Unpin<T>(a: rt::history::objects::SetOp<T>) -> impl Unpin where T: Unpin { a }
fn SetOp_is_UnwindSafe<T>(a: rt::history::objects::SetOp<T>) -> impl std::panic::UnwindSafe where T: std::panic::UnwindSafe { a }
fn SetOp_is_Value<T>(a: rt::history::objects::SetOp<T>) -> impl rt::Value where T: rt::Value { a }
fn SetRange_is_Clone<'a, T>(a: rt::collections::SetRange<'a, T>) -> impl Clone where T: Clone + rt::Value { a }
fn SetRange_is_DoubleEndedIterator<'a, T>(a: rt::collections::SetRange<'a, T>) -> impl DoubleEndedIterator where T: rt::Value { a }
fn SetRange_is_FusedIterator<'a, T>(a: rt::collections::SetRange<'a, T>) -> impl std::iter::FusedIterator where T: rt::Value { a }
fn SetRange_is_Iterator<'a, T>(a: rt::collections::SetRange<'a, T>) -> impl Iterator<Item = &'a T> where T: rt::Value { a }
fn SetRange_is_RefUnwindSafe<'a, T>(a: rt::collections::SetRange<'a, T>) -> impl std::panic::RefUnwindSafe where T: rt::Value, T: std::panic::RefUnwindSafe { a }
fn SetRange_is_Send<'a, T>(a: rt::collections::SetRange<'a, T>) -> impl Send where T: rt::Value { a }
fn SetRange_is_Sync<'a, T>(a: rt::collections::SetRange<'a, T>) -> impl Sync where T: rt::Value { a }
fn SetRange_is_Unpin<'a, T>(a: rt::collections::SetRange<'a, T>) -> impl Unpin where T: rt::Value { a }
fn SetRange_is_UnwindSafe<'a, T>(a: rt::collections::SetRange<'a, T>) -> impl std::panic::UnwindSafe where T: rt::Value, T: std::panic::RefUnwindSafe { a }
fn SetRet_is_Clone<T>(a: rt::history::objects::SetRet<T>) -> impl Clone where T: Clone { a }
fn SetRet_is_Debug<T>(a: rt::history::objects::SetRet<T>) -> impl std::fmt::Debug where T: std::fmt::Debug { a }
fn SetRet_is_Eq<T>(a: rt::history::objects::SetRet<T>) -> impl Eq where T: Eq { a }
fn SetRet_is_Ord<T>(a: rt::history::objects::SetRet<T>) -> impl Ord where T: Ord { a }
fn SetRet_is_PartialEq<T>(a: rt::history::objects::SetRet<T>) -> impl PartialEq where T: PartialEq { a }
fn SetRet_is_PartialOrd<T>(a: rt::history::objects::SetRet<T>) -> impl PartialOrd where T: PartialOrd { a }
fn SetRet_is_RefUnwindSafe<T>(a: rt::history::objects::SetRet<T>) -> impl std::panic::RefUnwindSafe where T: std::panic::RefUnwindSafe { a }
fn SetRet_is_Send<T>(a: rt::history::objects::SetRet<T>) -> impl Send where T: Send { a }
fn SetRet_is_Sync<T>(a: rt::history::objects::SetRet<T>) -> impl Sync where T: Sync { a }
fn SetRet_is_Unpin<T>(a: rt::history::objects::SetRet<T>) -> impl Unpin where T: Unpin { a }
fn SetRet_is_UnwindSafe<T>(a: rt::history::objects::SetRet<T>) -> impl std::panic::UnwindSafe where T: std::panic::UnwindSafe { a }
fn SetRet_is_Value<T>(a: rt::history::objects::SetRet<T>) -> impl rt::Value where T: rt::Value { a }
fn Set_append<'this, T>(a: &'this mut rt::Set<T>, b: &mut rt::Set<T>) where T: rt::Value { <rt::Set<T>>::append(a, b) }
fn Set_clear<'this, T>(a: &'this mut rt::Set<T>) where T: rt::Value { <rt::Set<T>>::clear(a) }
fn Set_contains<'this, T>(a: &'this rt::Set<T>, b: &T) -> bool where T: rt::Value { <rt::Set<T>>::contains::<T>(a, b) }
fn Set_difference<'a, T>(a: &'a rt::Set<T>, b: &'a rt::Set<T>) -> rt::collections::SetCombination<'a, T> where T: rt::Value { <rt::Set<T>>::difference(a, b) }
fn Set_first<'this, T>(a: &'this rt::Set<T>) -> Option<&'this T> where T: rt::Value { <rt::Set<T>>::first(a) }
fn Set_get<'this, T>(a: &'this rt::Set<T>, b: &T) -> Option<&'this T> where T: rt::Value { <rt::Set<T>>::get::<T>(a, b) }
fn Set_insert<'this, T>(a: &'this mut rt::Set<T>, b: T) -> bool where T: rt::Value { <rt::Set<T>>::insert(a, b) }
fn Set_intersection<'a, T>(a: &'a rt::Set<T>, b: &'a rt::Set<T>) -> rt::collections::SetCombination<'a, T> where T: rt::Value { <rt::Set<T>>::intersection(a, b) }
fn Set_is_BitAnd<'this, T>(a: &'this rt::Set<T>) -> impl std::ops::BitAnd<&'this rt::Set<T>, Output = rt::Set<T>> where T: rt::Value { a }
fn Set_is_BitAnd_2<'this, T>(a: &'this rt::Set<T>) -> impl std::ops::BitAnd<rt::Set<T>, Output = rt::Set<T>> where T: rt::Value { a }
fn Set_is_BitAnd_3<'this, T>(a: rt::Set<T>) -> impl std::ops::BitAnd<&'this rt::Set<T>, Output = rt::Set<T>> where T: rt::Value { a }
fn Set_is_BitAnd_4<T>(a: rt::Set<T>) -> impl std::ops::BitAnd<Output = rt::Set<T>> where T: rt::Value { a }
fn Set_is_BitAndAssign<'this, T>(a: rt::Set<T>) -> impl std::ops::BitAndAssign<&'this rt::Set<T>> where T: rt::Value { a }
fn Set_is_BitAndAssign_2<T>(a: rt::Set<T>) -> impl std::ops::BitAndAssign where T: rt::Value { a }
fn Set_is_BitOr<'this, T>(a: &'this rt::Set<T>) -> impl std::ops::BitOr<&'this rt::Set<T>, Output = rt::Set<T>> where T: rt::Value { a }
fn Set_is_BitOr_2<'this, T>(a: &'this rt::Set<T>) -> impl std::ops::BitOr<rt::Set<T>, Output = rt::Set<T>> where T: rt::Value { a }
fn Set_is_BitOr_3<'this, T>(a: rt::Set<T>) -> impl std::ops::BitOr<&'this rt::Set<T>, Output = rt::Set<T>> where T: rt::Value { a }
fn Set_is_BitOr_4<T>(a: rt::Set<T>) -> impl std::ops::BitOr<Output = rt::Set<T>> where T: rt::Value { a }
fn Set_is_BitOrAssign<'this, T>(a: rt::Set<T>) -> impl std::ops::BitOrAssign<&'this rt::Set<T>> where T: rt::Value { a }
fn Set_is_BitOrAssign_2<T>(a: rt::Set<T>) -> impl std::ops::BitOrAssign where T: rt::Value { a }
fn Set_is_BitXor<'this, T>(a: &'this rt::Set<T>) -> impl std::ops::BitXor<&'this rt::Set<T>, Output = rt::Set<T>> where T: rt::Value { a }
fn Set_is_BitXor_2<'this, T>(a: &'this rt::Set<T>) -> impl std::ops::BitXor<rt::Set<T>, Output = rt::Set<T>> where T: rt::Value { a }
fn Set_is_BitXor_3<'this, T>(a: rt::Set<T>) -> impl std::ops::BitXor<&'this rt::Set<T>, Output = rt::Set<T>> where T: rt::Value { a }
fn Set_is_BitXor_4<T>(a: rt::Set<T>) -> impl std::ops::BitXor<Output = rt::Set<T>> where T: rt::Value { a }
fn Set_is_BitXorAssign<'this, T>(a: rt::Set<T>) -> impl std::ops::BitXorAssign<&'this rt::Set<T>> where T: rt::Value { a }
fn Set_is_BitXorAssign_2<T>(a: rt::Set<T>) -> impl std::ops::BitXorAssign where T: rt::Value { a }
fn Set_is_Clone<T>(a: rt::Set<T>) -> impl Clone where T: Clone { a }
fn Set_is_Debug<T>(a: rt::Set<T>) -> impl std::fmt::Debug where T: rt::Value { a }
fn Set_is_Default<T>(a: rt::Set<T>) -> impl Default { a }
fn Set_is_Deserialize<'de, T>(a: rt::Set<T>) -> impl serde::de::Deserialize<'de> where T: rt::Value + serde::de::Deserialize<'de> { a }
fn Set_is_Eq<T>(a: rt::Set<T>) -> impl Eq where T: rt::Value + Eq { a }
fn Set_is_Extend<'a, T>(a: rt::Set<T>) -> impl Extend<&'a T> where T: rt::Value { a }
fn Set_is_Extend_2<T>(a: rt::Set<T>) -> impl Extend<T> where T: rt::Value { a }
fn Set_is_From<T, const N: usize>(a: rt::Set<T>) -> impl From<[T; N]> where T: rt::Value { a }
fn Set_is_FromIterator<T>(a: rt::Set<T>) -> impl FromIterator<T> where T: rt::Value { a }
fn Set_is_Hash<T>(a: rt::Set<T>) -> impl std::hash::Hash where T: rt::Value { a }
fn Set_is_IntoIterator<'a, T>(a: &'a rt::Set<T>) -> impl IntoIterator<Item = &'a T, IntoIter = rt::collections::SetIter<'a, T>> where T: rt::Value { a }
fn Set_is_IntoIterator_2<T>(a: rt::Set<T>) -> impl IntoIterator<Item = T, IntoIter = rt::collections::SetIntoIter<T>> where T: rt::Value { a }
fn Set_is_Ord<T>(a: rt::Set<T>) -> impl Ord where T: rt::Value { a }
fn Set_is_PartialEq<T>(a: rt::Set<T>) -> impl PartialEq where T: rt::Value { a }
fn Set_is_PartialOrd<T>(a: rt::Set<T>) -> impl PartialOrd where T: rt::Value + Ord { a }
fn Set_is_RefUnwindSafe<T>(a: rt::Set<T>) -> impl std::panic::RefUnwindSafe where T: std::panic::RefUnwindSafe { a }
fn Set_is_Send<T>(a: rt::Set<T>) -> impl Send where T: Sync + Send { a }
fn Set_is_Serialize<T>(a: rt::Set<T>) -> impl serde::ser::Serialize where T: rt::Value + serde::ser::Serialize { a }
fn Set_is_Sub<'this, T>(a: &'this rt::Set<T>) -> impl std::ops::Sub<&'this rt::Set<T>, Output = rt::Set<T>> where T: rt::Value { a }
fn Set_is_Sub_2<'this, T>(a: &'this rt::Set<T>) -> impl std::ops::Sub<rt::Set<T>, Output = rt::Set<T>> where T: rt::Value { a }
fn Set_is_Sub_3<'this, T>(a: rt::Set<T>) -> impl std::ops::Sub<&'this rt::Set<T>, Output = rt::Set<T>> where T: rt::Value { a }
fn Set_is_Sub_4<T>(a: rt::Set<T>) -> impl std::ops::Sub<Output = rt::Set<T>> where T: rt::Value { a }
fn Set_is_SubAssign<'this, T>(a: rt::Set<T>) -> impl std::ops::SubAssign<&'this rt::Set<T>> where T: rt::Value { a }
fn Set_is_SubAssign_2<T>(a: rt::Set<T>) -> impl std::ops::SubAssign where T: rt::Value { a }
fn Set_is_Sync<T>(a: rt::Set<T>) -> impl Sync where T: Sync + Send { a }
fn Set_is_Unpin<T>(a: rt::Set<T>) -> impl Unpin where T: Unpin { a }
fn Set_is_UnwindSafe<T>(a: rt::Set<T>) -> impl std::panic::UnwindSafe where T: std::panic::RefUnwindSafe + std::panic::UnwindSafe { a }
fn Set_is_Value<T>(a: rt::Set<T>) -> impl rt::Value where T: rt::Value { a }
fn Set_is_disjoint<'this, T>(a: &'this rt::Set<T>, b: &rt::Set<T>) -> bool where T: rt::Value { <rt::Set<T>>::is_disjoint(a, b) }
fn Set_is_empty<'this, T>(a: &'this rt::Set<T>) -> bool where T: rt::Value { <rt::Set<T>>::is_empty(a) }
fn Set_is_subset<'this, T>(a: &'this rt::Set<T>, b: &rt::Set<T>) -> bool where T: rt::Value { <rt::Set<T>>::is_subset(a, b) }
fn Set_is_superset<'this, T>(a: &'this rt::Set<T>, b: &rt::Set<T>) -> bool where T: rt::Value { <rt::Set<T>>::is_superset(a, b) }
fn Set_iter<'this, T>(a: &'this rt::Set<T>) -> rt::collections::SetIter<'this, T> where T: rt::Value { <rt::Set<T>>::iter(a) }
fn Set_last<'this, T>(a: &'this rt::Set<T>) -> Option<&'this T> where T: rt::Value { <rt::Set<T>>::last(a) }
fn Set_len<'this, T>(a: &'this rt::Set<T>) -> usize where T: rt::Value { <rt::Set<T>>::len(a) }
const fn Set_new<T>() -> rt::Set<T> { <rt::Set<T>>::new() }
fn Set_pop_first<'this, T>(a: &'this mut rt::Set<T>) -> Option<T> where T: rt::Value { <rt::Set<T>>::pop_first(a) }
fn Set_pop_last<'this, T>(a: &'this mut rt::Set<T>) -> Option<T> where T: rt::Value { <rt::Set<T>>::pop_last(a) }
fn Set_range<'this, T>(a: &'this rt::Set<T>, b: impl std::ops::RangeBounds<T>) -> rt::collections::SetRange<'this, T> where T: rt::Value { <rt::Set<T>>::range(a, b) }
fn Set_remove<'this, T>(a: &'this mut rt::Set<T>, b: &T) -> bool where T: rt::Value { <rt::Set<T>>::remove::<T>(a, b) }
fn Set_replace<'this, T>(a: &'this mut rt::Set<T>, b: T) -> Option<T> where T: rt::Value { <rt::Set<T>>::replace(a, b) }
fn Set_retain<'this, T>(a: &'this mut rt::Set<T>, b: impl FnMut(&T) -> bool) where T: rt::Value { <rt::Set<T>>::retain(a, b) }
fn Set_split_off<'this, T>(a: &'this mut rt::Set<T>, b: &T) -> rt::Set<T> where T: rt::Value { <rt::Set<T>>::split_off::<T>(a, b) }
fn Set_subsets<'this, T>(a: &'this rt::Set<T>) -> rt::Set<rt::Set<T>> where T: rt::Value { <rt::Set<T>>::subsets(a) }
fn Set_symmetric_difference<'a, T>(a: &'a rt::Set<T>, b: &'a rt::Set<T>) -> rt::collections::SetCombination<'a, T> where T: rt::Value { <rt::Set<T>>::symmetric_difference(a, b) }
fn Set_take<'this, T>(a: &'this mut rt::Set<T>, b: &T) -> Option<T> where T: rt::Value { <rt::Set<T>>::take::<T>(a, b) }
fn Set_union<'a, T>(a: &'a rt::Set<T>, b: &'a rt::Set<T>) -> rt::collections::SetCombination<'a, T> where T: rt::Value { <rt::Set<T>>::union(a, b) }
fn Simulator_deadlock<M>(a: rt::Simulator<M>, b: bool) -> rt::Simulator<M> where M: rt::Model { <rt::Simulator<M>>::deadlock(a, b) }
fn Simulator_depth<M>(a: rt::Simulator<M>, b: usize) -> rt::Simulator<M> where M: rt::Model { <rt::Simulator<M>>::depth(a, b) }
fn Simulator_drive<M, S, E>(a: rt::Simulator<M>, b: impl FnMut(&M::State) -> S, c: impl FnMut(&mut S, &M::Step) -> E, d: impl Fn(&E, &rt::Matcher<M>) -> rt::Matched) -> rt::DriveReport<M> where M: rt::Model, E: std::fmt::Debug { <rt::Simulator<M>>::drive::<S, E>(a, b, c, d) }
async fn Simulator_drive_async<M, S, E>(a: rt::Simulator<M>, b: impl AsyncFnMut(&M::State) -> S, c: impl AsyncFnMut(&mut S, &M::Step) -> E, d: impl Fn(&E, &rt::Matcher<M>) -> rt::Matched) -> rt::DriveReport<M> where M: rt::Model, E: std::fmt::Debug { <rt::Simulator<M>>::drive_async::<S, E>(a, b, c, d).await }
fn Simulator_is_RefUnwindSafe(a: rt::Simulator<crate::sample::Spec>) -> impl std::panic::RefUnwindSafe { a }
fn Simulator_is_Send(a: rt::Simulator<crate::sample::Spec>) -> impl Send { a }
fn Simulator_is_Sync(a: rt::Simulator<crate::sample::Spec>) -> impl Sync { a }
fn Simulator_is_Unpin(a: rt::Simulator<crate::sample::Spec>) -> impl Unpin { a }
fn Simulator_is_UnwindSafe(a: rt::Simulator<crate::sample::Spec>) -> impl std::panic::UnwindSafe { a }
fn Simulator_max_loop_turns<M>(a: rt::Simulator<M>, b: u64) -> rt::Simulator<M> where M: rt::Model { <rt::Simulator<M>>::max_loop_turns(a, b) }
fn Simulator_max_paths<M>(a: rt::Simulator<M>, b: u64) -> rt::Simulator<M> where M: rt::Model { <rt::Simulator<M>>::max_paths(a, b) }
fn Simulator_max_time<M>(a: rt::Simulator<M>, b: std::time::Duration) -> rt::Simulator<M> where M: rt::Model { <rt::Simulator<M>>::max_time(a, b) }
fn Simulator_only<M>(a: rt::Simulator<M>, b: impl IntoIterator<Item: AsRef<str>>) -> rt::Simulator<M> where M: rt::Model { <rt::Simulator<M>>::only(a, b) }
fn Simulator_run<M>(a: rt::Simulator<M>) -> rt::CheckReport<M> where M: rt::Model { <rt::Simulator<M>>::run(a) }
fn Simulator_seed<M>(a: rt::Simulator<M>, b: u64) -> rt::Simulator<M> where M: rt::Model { <rt::Simulator<M>>::seed(a, b) }
fn Simulator_threads<M>(a: rt::Simulator<M>, b: usize) -> rt::Simulator<M> where M: rt::Model { <rt::Simulator<M>>::threads(a, b) }
fn Simulator_walks<M>(a: rt::Simulator<M>, b: u64) -> rt::Simulator<M> where M: rt::Model { <rt::Simulator<M>>::walks(a, b) }
fn SpecObject_is_Debug<'this, M, Op, Ret>(a: rt::history::SpecObject<'this, M, Op, Ret>) -> impl std::fmt::Debug where M: rt::Model { a }
fn SpecObject_is_Object<'this, M, Op, Ret>(a: rt::history::SpecObject<'this, M, Op, Ret>) -> impl rt::history::Object<Op = Op, Ret = Ret, State = Option<<M as rt::Model>::State>> where M: rt::Model, Op: rt::Value, Ret: rt::Value { a }
fn SpecObject_is_Sync<'a, Op, Ret>(a: rt::history::SpecObject<'a, crate::sample::Spec, Op, Ret>) -> impl Sync { a }
fn SpecObject_is_Unpin<'a, Op, Ret>(a: rt::history::SpecObject<'a, crate::sample::Spec, Op, Ret>) -> impl Unpin { a }
fn SpecObject_new<'a, M, Op, Ret>(a: M, b: impl Fn(&Op, Option<&Ret>, &rt::Matcher<M>) -> rt::Matched + Sync + 'a) -> rt::history::SpecObject<'a, M, Op, Ret> where M: rt::Model { <rt::history::SpecObject<'a, M, Op, Ret>>::new(a, b) }
fn StackOp_is_Clone<T>(a: rt::history::objects::StackOp<T>) -> impl Clone where T: Clone { a }
fn StackOp_is_Debug<T>(a: rt::history::objects::StackOp<T>) -> impl std::fmt::Debug where T: std::fmt::Debug { a }
fn StackOp_is_Eq<T>(a: rt::history::objects::StackOp<T>) -> impl Eq where T: Eq { a }
fn StackOp_is_Ord<T>(a: rt::history::objects::StackOp<T>) -> impl Ord where T: Ord { a }
fn StackOp_is_PartialEq<T>(a: rt::history::objects::StackOp<T>) -> impl PartialEq where T: PartialEq { a }
fn StackOp_is_PartialOrd<T>(a: rt::history::objects::StackOp<T>) -> impl PartialOrd where T: PartialOrd { a }
fn StackOp_is_RefUnwindSafe<T>(a: rt::history::objects::StackOp<T>) -> impl std::panic::RefUnwindSafe where T: std::panic::RefUnwindSafe { a }
fn StackOp_is_Send<T>(a: rt::history::objects::StackOp<T>) -> impl Send where T: Send { a }
fn StackOp_is_Sync<T>(a: rt::history::objects::StackOp<T>) -> impl Sync where T: Sync { a }
fn StackOp_is_Unpin<T>(a: rt::history::objects::StackOp<T>) -> impl Unpin where T: Unpin { a }
fn StackOp_is_UnwindSafe<T>(a: rt::history::objects::StackOp<T>) -> impl std::panic::UnwindSafe where T: std::panic::UnwindSafe { a }
fn StackOp_is_Value<T>(a: rt::history::objects::StackOp<T>) -> impl rt::Value where T: rt::Value { a }
fn Stack_is_Clone<T>(a: rt::history::objects::Stack<T>) -> impl Clone where T: Clone { a }
fn Stack_is_Debug<T>(a: rt::history::objects::Stack<T>) -> impl std::fmt::Debug where T: std::fmt::Debug { a }
fn Stack_is_Default<T>(a: rt::history::objects::Stack<T>) -> impl Default where T: Default { a }
fn Stack_is_Object<T>(a: rt::history::objects::Stack<T>) -> impl rt::history::Object<Op = rt::history::objects::StackOp<T>, Ret = Option<T>, State = Vec<T>> where T: rt::Value { a }
fn Stack_is_RefUnwindSafe<T>(a: rt::history::objects::Stack<T>) -> impl std::panic::RefUnwindSafe where T: std::panic::RefUnwindSafe { a }
fn Stack_is_Send<T>(a: rt::history::objects::Stack<T>) -> impl Send where T: Send { a }
fn Stack_is_Sync<T>(a: rt::history::objects::Stack<T>) -> impl Sync where T: Sync { a }
fn Stack_is_Unpin<T>(a: rt::history::objects::Stack<T>) -> impl Unpin where T: Unpin { a }
fn Stack_is_UnwindSafe<T>(a: rt::history::objects::Stack<T>) -> impl std::panic::UnwindSafe where T: std::panic::UnwindSafe { a }
fn Stack_new<T>() -> rt::history::objects::Stack<T> { <rt::history::objects::Stack<T>>::new() }
fn String_is_Value(a: String) -> impl rt::Value { a }
fn T_N_is_PartialEq<T, const N: usize>(a: [T; N]) -> impl PartialEq<rt::Seq<T>> where T: Clone + Eq { a }
fn T_N_is_Value<T, const N: usize>(a: [T; N]) -> impl rt::Value where T: rt::Value { a }
fn T_is_PartialEq<'this, T>(a: &'this [T]) -> impl PartialEq<rt::Seq<T>> where T: Clone + Eq { a }
fn T_is_PartialEq_2<T>(a: &[T]) -> &(impl PartialEq<rt::Seq<T>> + ?Sized) where T: Clone + Eq { a }
fn T_is_Value<T>(a: T) -> impl rt::Value where T: rt::Value { a }
fn Tour_drive<M, S, E>(a: rt::Tour<M>, b: impl FnMut(&M::State) -> S, c: impl FnMut(&mut S, &M::Step) -> E, d: impl Fn(&E, &rt::Matcher<M>) -> rt::Matched) -> rt::DriveReport<M> where M: rt::Model, E: std::fmt::Debug { <rt::Tour<M>>::drive::<S, E>(a, b, c, d) }
async fn Tour_drive_async<M, S, E>(a: rt::Tour<M>, b: impl AsyncFnMut(&M::State) -> S, c: impl AsyncFnMut(&mut S, &M::Step) -> E, d: impl Fn(&E, &rt::Matcher<M>) -> rt::Matched) -> rt::DriveReport<M> where M: rt::Model, E: std::fmt::Debug { <rt::Tour<M>>::drive_async::<S, E>(a, b, c, d).await }
fn Tour_is_Debug<M>(a: rt::Tour<M>) -> impl std::fmt::Debug where M: rt::Model { a }
fn Tour_is_RefUnwindSafe(a: rt::Tour<crate::sample::Spec>) -> impl std::panic::RefUnwindSafe { a }
fn Tour_is_Send(a: rt::Tour<crate::sample::Spec>) -> impl Send { a }
fn Tour_is_Sync(a: rt::Tour<crate::sample::Spec>) -> impl Sync { a }
fn Tour_is_Unpin(a: rt::Tour<crate::sample::Spec>) -> impl Unpin { a }
fn Tour_is_UnwindSafe(a: rt::Tour<crate::sample::Spec>) -> impl std::panic::UnwindSafe { a }
fn Tour_max_transitions<M>(a: rt::Tour<M>, b: u64) -> rt::Tour<M> where M: rt::Model { <rt::Tour<M>>::max_transitions(a, b) }
fn VacantEntry_insert<'a, K, V>(a: rt::collections::VacantEntry<'a, K, V>, b: V) -> &'a mut V where K: rt::Value, V: Clone { <rt::collections::VacantEntry<'a, K, V>>::insert(a, b) }
fn VacantEntry_into_key<'a, K, V>(a: rt::collections::VacantEntry<'a, K, V>) -> K where K: rt::Value, V: Clone { <rt::collections::VacantEntry<'a, K, V>>::into_key(a) }
fn VacantEntry_is_RefUnwindSafe<'a, K, V>(a: rt::collections::VacantEntry<'a, K, V>) -> impl std::panic::RefUnwindSafe where K: std::panic::RefUnwindSafe, V: std::panic::RefUnwindSafe { a }
fn VacantEntry_is_Send<'a, K, V>(a: rt::collections::VacantEntry<'a, K, V>) -> impl Send where K: Send + Sync, V: Sync + Send { a }
fn VacantEntry_is_Sync<'a, K, V>(a: rt::collections::VacantEntry<'a, K, V>) -> impl Sync where K: Sync + Send, V: Sync + Send { a }
fn VacantEntry_is_Unpin<'a, K, V>(a: rt::collections::VacantEntry<'a, K, V>) -> impl Unpin where K: Unpin { a }
fn VacantEntry_key<'this, 'a, K, V>(a: &'this rt::collections::VacantEntry<'a, K, V>) -> &'this K where K: rt::Value, V: Clone { <rt::collections::VacantEntry<'a, K, V>>::key(a) }
fn Validator_all_orders<'a, M, E>(a: rt::Validator<'a, M, E>, b: bool) -> rt::Validator<'a, M, E> where M: rt::Model { <rt::Validator<'a, M, E>>::all_orders(a, b) }
fn Validator_budget<'a, M, E>(a: rt::Validator<'a, M, E>, b: u64) -> rt::Validator<'a, M, E> where M: rt::Model { <rt::Validator<'a, M, E>>::budget(a, b) }
fn Validator_hidden<'a, M, E>(a: rt::Validator<'a, M, E>, b: impl Fn(&M::Step) -> bool + 'a) -> rt::Validator<'a, M, E> where M: rt::Model { <rt::Validator<'a, M, E>>::hidden(a, b) }
fn Validator_initially<'a, M, E>(a: rt::Validator<'a, M, E>, b: impl Fn(&M::State) -> bool + 'a) -> rt::Validator<'a, M, E> where M: rt::Model { <rt::Validator<'a, M, E>>::initially(a, b) }
fn Validator_is_Debug<'this, M, E>(a: rt::Validator<'this, M, E>) -> impl std::fmt::Debug where M: rt::Model { a }
fn Validator_is_Unpin<'a, E>(a: rt::Validator<'a, crate::sample::Spec, E>) -> impl Unpin { a }
fn Validator_only<'a, M, E>(a: rt::Validator<'a, M, E>, b: impl IntoIterator<Item: AsRef<str>>) -> rt::Validator<'a, M, E> where M: rt::Model { <rt::Validator<'a, M, E>>::only(a, b) }
fn Validator_run<'this, 'a, M, E>(a: &'this rt::Validator<'a, M, E>, b: &rt::Log<E>) -> rt::LogReport where M: rt::Model, E: std::fmt::Debug { <rt::Validator<'a, M, E>>::run(a, b) }
fn Validator_starting_from<'a, M, E>(a: rt::Validator<'a, M, E>, b: impl IntoIterator<Item = M::State>) -> rt::Validator<'a, M, E> where M: rt::Model { <rt::Validator<'a, M, E>>::starting_from(a, b) }
fn Validator_to_dot<'this, 'a, M, E>(a: &'this rt::Validator<'a, M, E>, b: &rt::Log<E>) -> Result<String, rt::DotError> where M: rt::Model, E: std::fmt::Debug { <rt::Validator<'a, M, E>>::to_dot(a, b) }
fn Value_bounds<This>(a: This) -> impl rt::Value where This: rt::Value { a }
fn ValuesMut_is_DoubleEndedIterator<'a, K, V>(a: rt::collections::ValuesMut<'a, K, V>) -> impl DoubleEndedIterator { a }
fn ValuesMut_is_ExactSizeIterator<'a, K, V>(a: rt::collections::ValuesMut<'a, K, V>) -> impl ExactSizeIterator { a }
fn ValuesMut_is_FusedIterator<'a, K, V>(a: rt::collections::ValuesMut<'a, K, V>) -> impl std::iter::FusedIterator { a }
fn ValuesMut_is_Iterator<'a, K, V>(a: rt::collections::ValuesMut<'a, K, V>) -> impl Iterator<Item = &'a mut V> { a }
fn ValuesMut_is_RefUnwindSafe<'a, K, V>(a: rt::collections::ValuesMut<'a, K, V>) -> impl std::panic::RefUnwindSafe where K: std::panic::RefUnwindSafe, V: std::panic::RefUnwindSafe { a }
fn ValuesMut_is_Send<'a, K, V>(a: rt::collections::ValuesMut<'a, K, V>) -> impl Send where K: Send, V: Send { a }
fn ValuesMut_is_Sync<'a, K, V>(a: rt::collections::ValuesMut<'a, K, V>) -> impl Sync where K: Sync, V: Sync { a }
fn ValuesMut_is_Unpin<'a, K, V>(a: rt::collections::ValuesMut<'a, K, V>) -> impl Unpin { a }
fn Values_is_Clone<'a, K, V>(a: rt::collections::Values<'a, K, V>) -> impl Clone where K: Clone + rt::Value, V: Clone + Clone { a }
fn Values_is_DoubleEndedIterator<'a, K, V>(a: rt::collections::Values<'a, K, V>) -> impl DoubleEndedIterator where K: rt::Value, V: Clone { a }
fn Values_is_ExactSizeIterator<'a, K, V>(a: rt::collections::Values<'a, K, V>) -> impl ExactSizeIterator where K: rt::Value, V: Clone { a }
fn Values_is_FusedIterator<'a, K, V>(a: rt::collections::Values<'a, K, V>) -> impl std::iter::FusedIterator where K: rt::Value, V: Clone { a }
fn Values_is_Iterator<'a, K, V>(a: rt::collections::Values<'a, K, V>) -> impl Iterator<Item = &'a V> where K: rt::Value, V: Clone { a }
fn Values_is_RefUnwindSafe<'a, K, V>(a: rt::collections::Values<'a, K, V>) -> impl std::panic::RefUnwindSafe where K: rt::Value, V: Clone, K: std::panic::RefUnwindSafe, V: std::panic::RefUnwindSafe { a }
fn Values_is_Send<'a, K, V>(a: rt::collections::Values<'a, K, V>) -> impl Send where K: rt::Value, V: Clone, V: Sync + Send { a }
fn Values_is_Sync<'a, K, V>(a: rt::collections::Values<'a, K, V>) -> impl Sync where K: rt::Value, V: Clone, V: Sync + Send { a }
fn Values_is_Unpin<'a, K, V>(a: rt::collections::Values<'a, K, V>) -> impl Unpin where K: rt::Value, V: Clone { a }
fn Values_is_UnwindSafe<'a, K, V>(a: rt::collections::Values<'a, K, V>) -> impl std::panic::UnwindSafe where K: rt::Value, V: Clone, K: std::panic::RefUnwindSafe, V: std::panic::RefUnwindSafe { a }
fn VecDeque_is_Value<T>(a: std::collections::VecDeque<T>) -> impl rt::Value where T: rt::Value { a }
fn Vec_is_From<T>(a: Vec<T>) -> impl From<rt::Seq<T>> where T: Clone { a }
fn Vec_is_PartialEq<T>(a: Vec<T>) -> impl PartialEq<rt::Seq<T>> where T: Clone + Eq { a }
fn Vec_is_Value<T>(a: Vec<T>) -> impl rt::Value where T: rt::Value { a }
fn VectorClock_bounds<This, N>(a: This) -> impl rt::VectorClock<N> where This: rt::VectorClock<N> { a }
fn Verdict_is_Clone(a: rt::Verdict) -> impl Clone { a }
fn Verdict_is_Debug(a: rt::Verdict) -> impl std::fmt::Debug { a }
fn Verdict_is_Eq(a: rt::Verdict) -> impl Eq { a }
fn Verdict_is_PartialEq(a: rt::Verdict) -> impl PartialEq { a }
fn Verdict_is_RefUnwindSafe(a: rt::Verdict) -> impl std::panic::RefUnwindSafe { a }
fn Verdict_is_Send(a: rt::Verdict) -> impl Send { a }
fn Verdict_is_Sync(a: rt::Verdict) -> impl Sync { a }
fn Verdict_is_Unpin(a: rt::Verdict) -> impl Unpin { a }
fn Verdict_is_UnwindSafe(a: rt::Verdict) -> impl std::panic::UnwindSafe { a }
fn Warning_PremiseNeverHeld_premise(a: &rt::Warning) -> Option<[&String; 1]> { match a { rt::Warning::PremiseNeverHeld { premise: b, .. } => Some([b]), _ => None } }
fn Warning_PremiseNeverHeld_property(a: &rt::Warning) -> Option<[&String; 1]> { match a { rt::Warning::PremiseNeverHeld { property: b, .. } => Some([b]), _ => None } }
fn Warning_is_Clone(a: rt::Warning) -> impl Clone { a }
fn Warning_is_Debug(a: rt::Warning) -> impl std::fmt::Debug { a }
fn Warning_is_Display(a: rt::Warning) -> impl std::fmt::Display { a }
fn Warning_is_Eq(a: rt::Warning) -> impl Eq { a }
fn Warning_is_PartialEq(a: rt::Warning) -> impl PartialEq { a }
fn Warning_is_RefUnwindSafe(a: rt::Warning) -> impl std::panic::RefUnwindSafe { a }
fn Warning_is_Send(a: rt::Warning) -> impl Send { a }
fn Warning_is_Sync(a: rt::Warning) -> impl Sync { a }
fn Warning_is_Unpin(a: rt::Warning) -> impl Unpin { a }
fn Warning_is_UnwindSafe(a: rt::Warning) -> impl std::panic::UnwindSafe { a }
fn bool_is_Value(a: bool) -> impl rt::Value { a }
fn char_is_Value(a: char) -> impl rt::Value { a }
fn i128_is_Value(a: i128) -> impl rt::Value { a }
fn i16_is_Value(a: i16) -> impl rt::Value { a }
fn i32_is_Value(a: i32) -> impl rt::Value { a }
fn i64_is_Value(a: i64) -> impl rt::Value { a }
fn i8_is_Value(a: i8) -> impl rt::Value { a }
fn isize_is_Value(a: isize) -> impl rt::Value { a }
fn mut_Map_is_IntoIterator<'a, K, V>(a: &'a mut rt::Map<K, V>) -> impl IntoIterator<Item = (&'a K, &'a mut V), IntoIter = rt::collections::MapIterMut<'a, K, V>> where K: rt::Value, V: Clone { a }
fn mut_Seq_is_IntoIterator<'a, T>(a: &'a mut rt::Seq<T>) -> impl IntoIterator<Item = &'a mut T, IntoIter = std::slice::IterMut<'a, T>> where T: Clone { a }
fn new_Access_Read<K, T>(_0: K) -> rt::history::objects::Access<K, T> { rt::history::objects::Access::Read(_0) }
fn new_Access_Write<K, T>(_0: K, _1: T) -> rt::history::objects::Access<K, T> { rt::history::objects::Access::Write(_0, _1) }
fn new_CheckError_Cluster(_0: String) -> rt::CheckError { rt::CheckError::Cluster(_0) }
fn new_CheckError_NoArguments(_0: &'static str) -> rt::CheckError { rt::CheckError::NoArguments(_0) }
fn new_CheckError_NoInitialState() -> rt::CheckError { rt::CheckError::NoInitialState }
fn new_CheckError_NoWalks() -> rt::CheckError { rt::CheckError::NoWalks }
fn new_CheckError_Nondeterministic() -> rt::CheckError { rt::CheckError::Nondeterministic }
fn new_CheckError_NotSymmetric(_0: String) -> rt::CheckError { rt::CheckError::NotSymmetric(_0) }
fn new_CheckError_Options(_0: &'static str) -> rt::CheckError { rt::CheckError::Options(_0) }
fn new_CheckError_ReducedLiveness(_0: &'static str) -> rt::CheckError { rt::CheckError::ReducedLiveness(_0) }
fn new_CheckError_Setup(_0: String) -> rt::CheckError { rt::CheckError::Setup(_0) }
fn new_CheckError_TemporalAtScale(_0: &'static str) -> rt::CheckError { rt::CheckError::TemporalAtScale(_0) }
fn new_CheckError_View(_0: String) -> rt::CheckError { rt::CheckError::View(_0) }
fn new_Counter() -> rt::history::objects::Counter { rt::history::objects::Counter }
fn new_CounterOp_Add(_0: i64) -> rt::history::objects::CounterOp { rt::history::objects::CounterOp::Add(_0) }
fn new_CounterOp_Increment() -> rt::history::objects::CounterOp { rt::history::objects::CounterOp::Increment }
fn new_CounterOp_Read() -> rt::history::objects::CounterOp { rt::history::objects::CounterOp::Read }
fn new_DotError_NotRejected(_0: rt::LogVerdict) -> rt::DotError { rt::DotError::NotRejected(_0) }
fn new_DotError_Unexplorable(_0: String) -> rt::DotError { rt::DotError::Unexplorable(_0) }
fn new_Entry_Occupied<'a, K, V>(_0: rt::collections::OccupiedEntry<'a, K, V>) -> rt::collections::Entry<'a, K, V> { rt::collections::Entry::Occupied(_0) }
fn new_Entry_Vacant<'a, K, V>(_0: rt::collections::VacantEntry<'a, K, V>) -> rt::collections::Entry<'a, K, V> { rt::collections::Entry::Vacant(_0) }
fn new_HistoryVerdict_Accepted() -> rt::history::HistoryVerdict { rt::history::HistoryVerdict::Accepted }
fn new_HistoryVerdict_Incomplete(_0: rt::Limit) -> rt::history::HistoryVerdict { rt::history::HistoryVerdict::Incomplete(_0) }
fn new_HistoryVerdict_Rejected() -> rt::history::HistoryVerdict { rt::history::HistoryVerdict::Rejected }
fn new_IntervalError_EndsBeforeStart(_0: usize) -> rt::history::IntervalError { rt::history::IntervalError::EndsBeforeStart(_0) }
fn new_IntervalError_Overlap(_0: usize, _1: usize) -> rt::history::IntervalError { rt::history::IntervalError::Overlap(_0, _1) }
fn new_Kv() -> rt::history::objects::Kv { rt::history::objects::Kv }
fn new_KvOp_Append(_0: String, _1: String) -> rt::history::objects::KvOp { rt::history::objects::KvOp::Append(_0, _1) }
fn new_KvOp_Get(_0: String) -> rt::history::objects::KvOp { rt::history::objects::KvOp::Get(_0) }
fn new_KvOp_Put(_0: String, _1: String) -> rt::history::objects::KvOp { rt::history::objects::KvOp::Put(_0, _1) }
fn new_Limit_Constraint() -> rt::Limit { rt::Limit::Constraint }
fn new_Limit_Depth(_0: usize) -> rt::Limit { rt::Limit::Depth(_0) }
fn new_Limit_FormulaSize() -> rt::Limit { rt::Limit::FormulaSize }
fn new_Limit_Interrupted() -> rt::Limit { rt::Limit::Interrupted }
fn new_Limit_Memory(_0: u64) -> rt::Limit { rt::Limit::Memory(_0) }
fn new_Limit_StateGrowth(_0: usize) -> rt::Limit { rt::Limit::StateGrowth(_0) }
fn new_Limit_States(_0: u64) -> rt::Limit { rt::Limit::States(_0) }
fn new_Limit_Step(_0: String) -> rt::Limit { rt::Limit::Step(_0) }
fn new_Limit_Time(_0: std::time::Duration) -> rt::Limit { rt::Limit::Time(_0) }
fn new_Limit_Walks(_0: u64) -> rt::Limit { rt::Limit::Walks(_0) }
fn new_LogCause_BadClock() -> rt::LogCause { rt::LogCause::BadClock }
fn new_LogCause_CutOff() -> rt::LogCause { rt::LogCause::CutOff }
fn new_LogCause_Invalid(_0: String) -> rt::LogCause { rt::LogCause::Invalid(_0) }
fn new_LogCause_Io(_0: std::io::Error) -> rt::LogCause { rt::LogCause::Io(_0) }
fn new_LogCause_LikeOtherOutput() -> rt::LogCause { rt::LogCause::LikeOtherOutput }
fn new_LogCause_NoOwnEntry() -> rt::LogCause { rt::LogCause::NoOwnEntry }
fn new_LogVerdict_Accepted() -> rt::LogVerdict { rt::LogVerdict::Accepted }
fn new_LogVerdict_Error() -> rt::LogVerdict { rt::LogVerdict::Error }
fn new_LogVerdict_Incomplete() -> rt::LogVerdict { rt::LogVerdict::Incomplete }
fn new_LogVerdict_Rejected() -> rt::LogVerdict { rt::LogVerdict::Rejected }
fn new_LogVerdict_Violated() -> rt::LogVerdict { rt::LogVerdict::Violated }
fn new_Mutex() -> rt::history::objects::Mutex { rt::history::objects::Mutex }
fn new_MutexOp_Acquire() -> rt::history::objects::MutexOp { rt::history::objects::MutexOp::Acquire }
fn new_MutexOp_Release() -> rt::history::objects::MutexOp { rt::history::objects::MutexOp::Release }
fn new_PropertyVerdict_Holds() -> rt::PropertyVerdict { rt::PropertyVerdict::Holds }
fn new_PropertyVerdict_Incomplete() -> rt::PropertyVerdict { rt::PropertyVerdict::Incomplete }
fn new_PropertyVerdict_NotChecked() -> rt::PropertyVerdict { rt::PropertyVerdict::NotChecked }
fn new_PropertyVerdict_Violated() -> rt::PropertyVerdict { rt::PropertyVerdict::Violated }
fn new_QueueOp_Dequeue<T>() -> rt::history::objects::QueueOp<T> { rt::history::objects::QueueOp::Dequeue }
fn new_QueueOp_Enqueue<T>(_0: T) -> rt::history::objects::QueueOp<T> { rt::history::objects::QueueOp::Enqueue(_0) }
fn new_RegisterOp_Cas<T>(_0: T, _1: T) -> rt::history::objects::RegisterOp<T> { rt::history::objects::RegisterOp::Cas(_0, _1) }
fn new_RegisterOp_Read<T>() -> rt::history::objects::RegisterOp<T> { rt::history::objects::RegisterOp::Read }
fn new_RegisterOp_Write<T>(_0: T) -> rt::history::objects::RegisterOp<T> { rt::history::objects::RegisterOp::Write(_0) }
fn new_SetOp_Add<T>(_0: T) -> rt::history::objects::SetOp<T> { rt::history::objects::SetOp::Add(_0) }
fn new_SetOp_Contains<T>(_0: T) -> rt::history::objects::SetOp<T> { rt::history::objects::SetOp::Contains(_0) }
fn new_SetOp_Read<T>() -> rt::history::objects::SetOp<T> { rt::history::objects::SetOp::Read }
fn new_SetOp_Remove<T>(_0: T) -> rt::history::objects::SetOp<T> { rt::history::objects::SetOp::Remove(_0) }
fn new_SetRet_Answer<T>(_0: bool) -> rt::history::objects::SetRet<T> { rt::history::objects::SetRet::Answer(_0) }
fn new_SetRet_Done<T>() -> rt::history::objects::SetRet<T> { rt::history::objects::SetRet::Done }
fn new_SetRet_Elements<T>(_0: Vec<T>) -> rt::history::objects::SetRet<T> { rt::history::objects::SetRet::Elements(_0) }
fn new_StackOp_Pop<T>() -> rt::history::objects::StackOp<T> { rt::history::objects::StackOp::Pop }
fn new_StackOp_Push<T>(_0: T) -> rt::history::objects::StackOp<T> { rt::history::objects::StackOp::Push(_0) }
fn new_Verdict_Error(_0: rt::CheckError) -> rt::Verdict { rt::Verdict::Error(_0) }
fn new_Verdict_Holds() -> rt::Verdict { rt::Verdict::Holds }
fn new_Verdict_Incomplete(_0: rt::Limit) -> rt::Verdict { rt::Verdict::Incomplete(_0) }
fn new_Verdict_Violated(_0: &'static str) -> rt::Verdict { rt::Verdict::Violated(_0) }
fn new_Warning_IdleFairness(_0: String) -> rt::Warning { rt::Warning::IdleFairness(_0) }
fn new_Warning_NeverTaken(_0: String) -> rt::Warning { rt::Warning::NeverTaken(_0) }
fn new_Warning_NothingToResume() -> rt::Warning { rt::Warning::NothingToResume }
fn new_Warning_OtherBuild() -> rt::Warning { rt::Warning::OtherBuild }
fn tuple_is_Value(a: ()) -> impl rt::Value { a }
fn tuple_is_Value_2<A, B, C, D, E, F, G, H, I, J, K, L>(a: (A, B, C, D, E, F, G, H, I, J, K, L)) -> impl rt::Value where A: rt::Value, B: rt::Value, C: rt::Value, D: rt::Value, E: rt::Value, F: rt::Value, G: rt::Value, H: rt::Value, I: rt::Value, J: rt::Value, K: rt::Value, L: rt::Value { a }
fn tuple_is_Value_3<A, B, C, D, E, F, G, H, I, J, K>(a: (A, B, C, D, E, F, G, H, I, J, K)) -> impl rt::Value where A: rt::Value, B: rt::Value, C: rt::Value, D: rt::Value, E: rt::Value, F: rt::Value, G: rt::Value, H: rt::Value, I: rt::Value, J: rt::Value, K: rt::Value { a }
fn tuple_is_Value_4<A, B, C, D, E, F, G, H, I, J>(a: (A, B, C, D, E, F, G, H, I, J)) -> impl rt::Value where A: rt::Value, B: rt::Value, C: rt::Value, D: rt::Value, E: rt::Value, F: rt::Value, G: rt::Value, H: rt::Value, I: rt::Value, J: rt::Value { a }
fn tuple_is_Value_5<A, B, C, D, E, F, G, H, I>(a: (A, B, C, D, E, F, G, H, I)) -> impl rt::Value where A: rt::Value, B: rt::Value, C: rt::Value, D: rt::Value, E: rt::Value, F: rt::Value, G: rt::Value, H: rt::Value, I: rt::Value { a }
fn tuple_is_Value_6<A, B, C, D, E, F, G, H>(a: (A, B, C, D, E, F, G, H)) -> impl rt::Value where A: rt::Value, B: rt::Value, C: rt::Value, D: rt::Value, E: rt::Value, F: rt::Value, G: rt::Value, H: rt::Value { a }
fn tuple_is_Value_7<A, B, C, D, E, F, G>(a: (A, B, C, D, E, F, G)) -> impl rt::Value where A: rt::Value, B: rt::Value, C: rt::Value, D: rt::Value, E: rt::Value, F: rt::Value, G: rt::Value { a }
fn tuple_is_Value_8<A, B, C, D, E, F>(a: (A, B, C, D, E, F)) -> impl rt::Value where A: rt::Value, B: rt::Value, C: rt::Value, D: rt::Value, E: rt::Value, F: rt::Value { a }
fn tuple_is_Value_9<A, B, C, D, E>(a: (A, B, C, D, E)) -> impl rt::Value where A: rt::Value, B: rt::Value, C: rt::Value, D: rt::Value, E: rt::Value { a }
fn tuple_is_Value_10<A, B, C, D>(a: (A, B, C, D)) -> impl rt::Value where A: rt::Value, B: rt::Value, C: rt::Value, D: rt::Value { a }
fn tuple_is_Value_11<A, B, C>(a: (A, B, C)) -> impl rt::Value where A: rt::Value, B: rt::Value, C: rt::Value { a }
fn tuple_is_Value_12<A, B>(a: (A, B)) -> impl rt::Value where A: rt::Value, B: rt::Value { a }
fn tuple_is_Value_13<A>(a: (A,)) -> impl rt::Value where A: rt::Value { a }
fn u128_is_Value(a: u128) -> impl rt::Value { a }
fn u16_is_Value(a: u16) -> impl rt::Value { a }
fn u32_is_Value(a: u32) -> impl rt::Value { a }
fn u64_is_Value(a: u64) -> impl rt::Value { a }
fn u8_is_Value(a: u8) -> impl rt::Value { a }
fn usize_is_Value(a: usize) -> impl rt::Value { a }
use spec_runtime::Bag as _;
use spec_runtime::Behaviour as _;
use spec_runtime::BehaviourError as _;
use spec_runtime::CheckError as _;
use spec_runtime::CheckReport as _;
use spec_runtime::Checker as _;
use spec_runtime::Clock as _;
use spec_runtime::Counterexample as _;
use spec_runtime::DotError as _;
use spec_runtime::DriveReport as _;
use spec_runtime::Limit as _;
use spec_runtime::Log as _;
use spec_runtime::LogBatch as _;
use spec_runtime::LogCause as _;
use spec_runtime::LogError as _;
use spec_runtime::LogReader as _;
use spec_runtime::LogReport as _;
use spec_runtime::LogVerdict as _;
use spec_runtime::Map as _;
use spec_runtime::Matched as _;
use spec_runtime::Matcher as _;
use spec_runtime::Mismatch as _;
use spec_runtime::Model as _;
use spec_runtime::PropertyVerdict as _;
use spec_runtime::Recorder as _;
use spec_runtime::Replay as _;
use spec_runtime::Seq as _;
use spec_runtime::Set as _;
use spec_runtime::Simulator as _;
use spec_runtime::Tour as _;
use spec_runtime::Validator as _;
use spec_runtime::Value as _;
use spec_runtime::VectorClock as _;
use spec_runtime::Verdict as _;
use spec_runtime::Warning as _;
use spec_runtime::bag as _;
use spec_runtime::collections::Bag as _;
use spec_runtime::collections::BagIntoIter as _;
use spec_runtime::collections::BagIter as _;
use spec_runtime::collections::Entry as _;
use spec_runtime::collections::IntoKeys as _;
use spec_runtime::collections::IntoValues as _;
use spec_runtime::collections::Keys as _;
use spec_runtime::collections::Map as _;
use spec_runtime::collections::MapIntoIter as _;
use spec_runtime::collections::MapIter as _;
use spec_runtime::collections::MapIterMut as _;
use spec_runtime::collections::MapRange as _;
use spec_runtime::collections::OccupiedEntry as _;
use spec_runtime::collections::Seq as _;
use spec_runtime::collections::SeqIntoIter as _;
use spec_runtime::collections::SeqIter as _;
use spec_runtime::collections::Set as _;
use spec_runtime::collections::SetCombination as _;
use spec_runtime::collections::SetIntoIter as _;
use spec_runtime::collections::SetIter as _;
use spec_runtime::collections::SetRange as _;
use spec_runtime::collections::VacantEntry as _;
use spec_runtime::collections::Values as _;
use spec_runtime::collections::ValuesMut as _;
use spec_runtime::exists as _;
use spec_runtime::forall as _;
use spec_runtime::history::History as _;
use spec_runtime::history::HistoryChecker as _;
use spec_runtime::history::HistoryRecorder as _;
use spec_runtime::history::HistoryReport as _;
use spec_runtime::history::HistoryVerdict as _;
use spec_runtime::history::Interval as _;
use spec_runtime::history::IntervalError as _;
use spec_runtime::history::Object as _;
use spec_runtime::history::OpenCall as _;
use spec_runtime::history::Operation as _;
use spec_runtime::history::Record as _;
use spec_runtime::history::Rejection as _;
use spec_runtime::history::SpecObject as _;
use spec_runtime::history::objects::Access as _;
use spec_runtime::history::objects::Counter as _;
use spec_runtime::history::objects::CounterOp as _;
use spec_runtime::history::objects::Kv as _;
use spec_runtime::history::objects::KvOp as _;
use spec_runtime::history::objects::MultiRegister as _;
use spec_runtime::history::objects::Mutex as _;
use spec_runtime::history::objects::MutexOp as _;
use spec_runtime::history::objects::Queue as _;
use spec_runtime::history::objects::QueueOp as _;
use spec_runtime::history::objects::Register as _;
use spec_runtime::history::objects::RegisterOp as _;
use spec_runtime::history::objects::SetObject as _;
use spec_runtime::history::objects::SetOp as _;
use spec_runtime::history::objects::SetRet as _;
use spec_runtime::history::objects::Stack as _;
use spec_runtime::history::objects::StackOp as _;
use spec_runtime::implies as _;
use spec_runtime::map as _;
use spec_runtime::prelude::Bag as _;
use spec_runtime::prelude::Log as _;
use spec_runtime::prelude::Map as _;
use spec_runtime::prelude::Matched as _;
use spec_runtime::prelude::Matcher as _;
use spec_runtime::prelude::Model as _;
use spec_runtime::prelude::Seq as _;
use spec_runtime::prelude::Set as _;
use spec_runtime::prelude::Value as _;
use spec_runtime::prelude::bag as _;
use spec_runtime::prelude::exists as _;
use spec_runtime::prelude::forall as _;
use spec_runtime::prelude::implies as _;
use spec_runtime::prelude::map as _;
use spec_runtime::prelude::seq as _;
use spec_runtime::prelude::set as _;
use spec_runtime::prelude::spec as _;
use spec_runtime::prelude::symmetric as _;
use spec_runtime::seq as _;
use spec_runtime::set as _;
use spec_runtime::spec as _;
use spec_runtime::symmetric as _;
