//! A file's comments, each with the token that it is about.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::source::{tokens, walk};

/// A comment that follows one of these on its line is about what comes next.
const OPENERS: [&str; 8] = ["{", ":", "then", "else", "either", "or", "do", "begin"];

pub struct Comment {
    /// The position of the token that it is about.
    pub anchor: usize,
    /// Its own position.
    pub start: usize,
    /// Its lines, without their frame.
    pub text: String,
}

/// The comments of a file, in the order of their anchors.
pub(super) fn comments(tree: &Tree, text: &str) -> Vec<Comment> {
    let mut nodes = Vec::new();
    walk(tree, |node, _| {
        let has_algorithm = || {
            node.children(&mut node.walk())
                .any(|it| it.kind() == "pcal_algorithm")
        };
        let is_comment = match node.kind() {
            "comment" | "block_comment_text" => true,
            "extramodular_text" => node.start_byte() == 0,
            "block_comment" => !has_algorithm(),
            _ => false,
        };
        nodes.extend(is_comment.then_some(node));
        !is_comment
    });
    let tokens = tokens(tree);
    let mut found: Vec<Comment> = Vec::new();
    let mut previous: Option<Node<'_>> = None;
    for node in nodes {
        let next = tokens.partition_point(|it| it.start_byte() < node.start_byte());
        let follows_comment = previous.is_some_and(|it| {
            it.start_position().column == node.start_position().column
                && is_adjacent(text, it.end_byte()..node.start_byte())
        });
        let anchor = match found.last().filter(|_| follows_comment) {
            Some(last) => last.anchor,
            None => anchor(node, &tokens, next, text),
        };
        found.push(Comment {
            anchor,
            start: node.start_byte(),
            text: without_frame(&text[node.byte_range()]),
        });
        previous = Some(node);
    }
    found.retain(|it| {
        !it.text.is_empty()
            && !it.text.contains(" TRANSLATION")
            && !it.text.starts_with("algorithm ")
    });
    found.sort_by_key(|it| it.anchor);
    found
}

fn is_adjacent(text: &str, gap: Range<usize>) -> bool {
    text[gap.clone()].trim().is_empty() && text[gap].matches('\n').count() <= 1
}

/// `next` is the index of the first token after the comment.
fn anchor(comment: Node<'_>, tokens: &[Node<'_>], next: usize, text: &str) -> usize {
    let forward = tokens.get(next).map_or(usize::MAX, Node::start_byte);
    let word = |token: &Node<'_>| &text[token.byte_range()];
    let Some(last) = tokens[..next]
        .iter()
        .rfind(|it| !matches!(word(it), ";" | ","))
    else {
        return forward;
    };
    let position = comment.start_position();
    if word(last) == "=="
        || last.end_position().row == position.row && !OPENERS.contains(&word(last))
    {
        return last.start_byte();
    }
    // A comment that is indented below some code is about that code.
    let is_before_label = tokens.get(next + 1).is_some_and(|it| word(it) == ":");
    let is_indented = !is_before_label
        && tokens
            .get(next)
            .is_some_and(|it| it.start_position().column < position.column);
    if !is_indented
        || !is_adjacent(text, tokens[next - 1].end_byte()..comment.start_byte())
        || OPENERS.contains(&word(last))
    {
        return forward;
    }
    let begins_line = |index: &usize| {
        *index == 0 || tokens[index - 1].end_position().row < tokens[*index].start_position().row
    };
    let mut starts = (0..next)
        .rev()
        .filter(begins_line)
        .map(|index| tokens[index]);
    starts
        .find(|it| it.start_position().column <= position.column)
        .map_or(forward, |it| it.start_byte())
}

fn without_frame(comment: &str) -> String {
    let unframed = |line: &str| {
        let inner = ["\\*", "(*", "* "]
            .iter()
            .find_map(|it| line.trim_start().strip_prefix(it));
        let inner = inner
            .map_or(line, |it| it.trim_start_matches('*'))
            .trim_end();
        let inner = inner
            .strip_suffix("*)")
            .map_or(inner, |it| it.trim_end_matches('*'))
            .trim_end();
        let is_rule = inner.chars().all(|it| "*-=) ".contains(it));
        if is_rule {
            String::new()
        } else {
            inner.to_owned()
        }
    };
    let mut lines = Vec::from_iter(comment.lines().map(unframed));
    // In a comment without a frame, the first line's indent is that of the comment's opening.
    let is_boxed = comment
        .lines()
        .skip(1)
        .all(|it| it.trim_start().starts_with(['(', '*']));
    let own = usize::from(!is_boxed);
    let indents = lines
        .iter()
        .skip(own)
        .filter(|it| !it.is_empty())
        .map(|it| it.len() - it.trim_start_matches(' ').len());
    let indent = indents.min().unwrap_or(0);
    for (index, line) in lines.iter_mut().enumerate() {
        *line = if index < own {
            line.trim_start()
        } else {
            line.get(indent..).unwrap_or_default()
        }
        .to_owned();
    }
    lines.join("\n").trim_matches('\n').to_owned()
}
