//! Building, copying and searching WML tags.

use warcouncil_tactics::Hex;
use warcouncil_wml::Node;

pub(crate) fn set(tag: &mut Node, key: &str, value: impl ToString) {
    tag.set(key, &value.to_string());
}

pub(crate) fn set_hex(tag: &mut Node, at: Hex) {
    set(tag, "x", at.x);
    set(tag, "y", at.y);
}

pub(crate) fn set_hexes(tag: &mut Node, hexes: &[Hex]) {
    tag.set("x", &hexes.iter().map(|at| at.x.to_string()).collect::<Vec<_>>().join(","));
    tag.set("y", &hexes.iter().map(|at| at.y.to_string()).collect::<Vec<_>>().join(","));
}

/// The first child of that name, which is added if there is none.
pub(crate) fn child_mut<'a>(tag: &'a mut Node, name: &str) -> &'a mut Node {
    let children = tag.children_mut();
    let index = children.iter().position(|child| child.name() == name).unwrap_or(children.len());
    if index == children.len() {
        children.push(Node::new(name));
    }
    &mut children[index]
}

/// A new tag with some of the keys and children of another.
pub(crate) fn tag_with(name: &str, other: &Node, keys: &[&str], children: &[&str]) -> Node {
    let mut tag = Node::new(name);
    for (key, value) in other.attributes().filter(|(key, _)| keys.contains(key)) {
        tag.set(key, value);
    }
    tag.children_mut().extend(other.children().iter().filter(|child| children.contains(&child.name())).cloned());
    tag
}

/// The tag without some of its keys and children.
pub(crate) fn without(tag: &Node, parts: &[&str]) -> Node {
    let keys: Vec<&str> = tag.attributes().map(|(key, _)| key).filter(|key| !parts.contains(key)).collect();
    let mut rest = tag_with(tag.name(), tag, &keys, &[]);
    rest.children_mut().extend(tag.children().iter().filter(|child| !parts.contains(&child.name())).cloned());
    rest
}

pub(crate) fn renamed(tag: &Node, name: &str) -> Node {
    let mut copy = Node::new(name);
    for (key, value) in tag.attributes() {
        copy.set(key, value);
    }
    copy.children_mut().extend_from_slice(tag.children());
    copy
}

/// Calls `see` with a tag and, unless it returns false, with all that is inside.
pub(crate) fn visit<'a>(tag: &'a Node, see: &mut impl FnMut(&'a Node) -> bool) {
    if see(tag) {
        for child in tag.children() {
            visit(child, see);
        }
    }
}

/// Whether a tag, or one at any depth inside it, passes a test.
pub(crate) fn any_tag(tag: &Node, test: impl Fn(&Node) -> bool) -> bool {
    let mut found = false;
    visit(tag, &mut |tag| {
        found |= test(tag);
        !found
    });
    found
}
