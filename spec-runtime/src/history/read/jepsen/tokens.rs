//! Finding where a form that Clojure printed ends, without knowing what it means.
//!
//! Clojure prints much that isn't EDN, such as regular expressions and Java's objects. Parsers of
//! EDN refuse those, though most stand in fields that no check looks at.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// `(`, `[`, `{` or `#{`.
    Open(&'a str),
    Close(char),
    /// The name after a `#`, which applies to the next form.
    Tag(&'a str),
    /// `#_`, which strikes the next form out.
    Discard,
    /// What stands between a string's quotes.
    Quoted(&'a str),
    /// A number, a keyword, a symbol, a character, or anything else that has no parts.
    Atom(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum SyntaxError {
    #[error("it ends too soon")]
    CutOff,
    #[error("a bracket doesn't match")]
    Bracket,
}

impl From<SyntaxError> for String {
    fn from(error: SyntaxError) -> Self {
        error.to_string()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    pub(super) rest: &'a str,
}

pub(super) fn closer(open: &str) -> char {
    match open {
        "(" => ')',
        "[" => ']',
        _ => '}',
    }
}

pub(super) fn is_blank(char: char) -> bool {
    char.is_whitespace() || char == ','
}

#[inline]
fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b':'
}

impl<'a> Tokens<'a> {
    /// The first character of the next form or closing bracket, if there is one.
    pub(super) fn peek(&mut self) -> Result<Option<char>, SyntaxError> {
        loop {
            self.skip_blanks();
            if !self.rest.starts_with("#_") {
                return Ok(self.rest.chars().next());
            }
            self.take(2);
            self.skip_form()?;
        }
    }

    /// Skips this closing bracket if it comes next, and says whether it did.
    pub(super) fn closes(&mut self, closer: char) -> Result<bool, SyntaxError> {
        let is_next = self.peek()?.ok_or(SyntaxError::CutOff)? == closer;
        self.take(usize::from(is_next));
        Ok(is_next)
    }

    /// The text of the next form.
    pub(super) fn form(&mut self) -> Result<&'a str, SyntaxError> {
        self.peek()?;
        let start = self.rest;
        self.skip_form()?;
        Ok(&start[..start.len() - self.rest.len()])
    }

    /// The next token that isn't struck out.
    pub(super) fn next(&mut self) -> Result<Token<'a>, SyntaxError> {
        self.peek()?;
        self.token()
    }

    /// This doesn't recurse, so an ignored value may nest to any depth.
    fn skip_form(&mut self) -> Result<(), SyntaxError> {
        let mut closers = Vec::new();
        let mut forms = 1_usize;
        while forms > 0 {
            if !closers.is_empty() {
                self.plain_words();
            }
            match self.token()? {
                Token::Open(open) => closers.push(closer(open)),
                Token::Close(close) if closers.pop() != Some(close) => {
                    return Err(SyntaxError::Bracket);
                }
                _ if !closers.is_empty() => {}
                Token::Tag(_) => {}
                Token::Discard => forms += 1,
                Token::Close(_) | Token::Quoted(_) | Token::Atom(_) => forms -= 1,
            }
        }
        Ok(())
    }

    /// Takes the words of only letters, digits and colons that come next, each with a space after
    /// it. Most of a long history is such words, and they need no tokens.
    #[inline]
    pub(super) fn plain_words(&mut self) -> &'a str {
        let mut end = 0;
        for (at, byte) in self.rest.bytes().enumerate() {
            match byte {
                b' ' => end = at + 1,
                _ if is_plain(byte) => {}
                _ => break,
            }
        }
        self.take(end)
    }

    fn token(&mut self) -> Result<Token<'a>, SyntaxError> {
        self.skip_blanks();
        Ok(match self.rest.as_bytes() {
            [] | [b'\\'] => return Err(SyntaxError::CutOff),
            [b'(' | b'[' | b'{', ..] => Token::Open(self.take(1)),
            [b'#', b'{', ..] => Token::Open(self.take(2)),
            [close @ (b')' | b']' | b'}'), ..] => {
                self.take(1);
                Token::Close(char::from(*close))
            }
            [b'#', b'_', ..] => {
                self.take(2);
                Token::Discard
            }
            [b'"', ..] => {
                let string = self.take(self.end_of_string(1)?);
                Token::Quoted(&string[1..string.len() - 1])
            }
            [b'#', b'"', ..] => Token::Atom(self.take(self.end_of_string(2)?)),
            [b'#', b'<', ..] => Token::Atom(self.take(self.end_of_old_object()?)),
            // A character may itself be a bracket, a quote or a blank.
            [b'\\', ..] => {
                let first = self.rest[1..].chars().next().map_or(0, char::len_utf8);
                Token::Atom(self.take(self.end_of_word(1 + first)))
            }
            _ => {
                let word = self.take(self.end_of_word(0));
                match word.strip_prefix('#') {
                    Some(tag) if !tag.is_empty() && !tag.starts_with(['#', '\'']) => {
                        Token::Tag(tag)
                    }
                    _ => Token::Atom(word),
                }
            }
        })
    }

    #[inline]
    fn skip_blanks(&mut self) {
        loop {
            match self.rest.as_bytes().first() {
                Some(b' ' | b',' | b'\t'..=b'\r') => self.rest = &self.rest[1..],
                Some(b';') => _ = self.take(self.rest.find('\n').unwrap_or(self.rest.len())),
                Some(0x80..) if self.rest.starts_with(is_blank) => {
                    self.rest = self.rest.trim_start();
                }
                _ => return,
            }
        }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }

    #[inline]
    fn end_of_word(&self, mut from: usize) -> usize {
        from += self.rest[from..]
            .bytes()
            .take_while(|byte| is_plain(*byte))
            .count();
        if let Some(b' ' | b',' | b']') = self.rest.as_bytes().get(from) {
            return from;
        }
        let ends =
            |char| is_blank(char) || matches!(char, '(' | ')' | '[' | ']' | '{' | '}' | '"' | ';');
        self.rest[from..]
            .find(ends)
            .map_or(self.rest.len(), |length| from + length)
    }

    fn end_of_string(&self, mut at: usize) -> Result<usize, SyntaxError> {
        loop {
            match self.rest.as_bytes().get(at).ok_or(SyntaxError::CutOff)? {
                b'"' => return Ok(at + 1),
                b'\\' => at += 2,
                _ => at += 1,
            }
        }
    }

    /// Before version 1.7, Clojure printed an object as `#<Class text>`. That text isn't escaped,
    /// so the object must end on its own line, lest it swallow the next record.
    fn end_of_old_object(&self) -> Result<usize, SyntaxError> {
        let bytes = self.rest.as_bytes();
        let mut depth = 0;
        for at in 1..bytes.len() {
            match bytes[at] {
                b'<' => depth += 1,
                b'>' if bytes[at - 1] == b'-' => {}
                b'>' if depth == 1 => return Ok(at + 1),
                b'>' => depth -= 1,
                b'\n' => return Err(SyntaxError::Bracket),
                _ => {}
            }
        }
        Err(SyntaxError::CutOff)
    }
}
