//! Finding one's way in Word's XML. Names are compared without their namespaces, of which it has two sets.

use roxmltree::Node;

/// Without what has been deleted or moved away, and without the copy of a drawing for older programs.
pub fn visible_children<'a>(parent: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    let is_visible = |node: &Node| {
        !matches!(name(*node), "del" | "moveFrom" | "Fallback" | "pPr" | "rPr" | "sdtPr")
    };
    parent.children().filter(Node::is_element).filter(is_visible)
}

/// The rows of a table or the cells of a row, of which some may be in a content control.
pub fn within<'a>(
    parent: Node<'a, 'a>,
    wanted: &'static str,
) -> impl Iterator<Item = Node<'a, 'a>> {
    let unwrapped = |node: Node<'a, 'a>| match child(node, "sdtContent") {
        Some(content) => content.children().collect(),
        None => vec![node],
    };
    parent.children().flat_map(unwrapped).filter(move |node| name(*node) == wanted)
}

pub fn name<'a>(node: Node<'a, 'a>) -> &'a str {
    node.tag_name().name()
}

pub fn child<'a>(parent: Node<'a, 'a>, wanted: &str) -> Option<Node<'a, 'a>> {
    parent.children().find(|node| name(*node) == wanted)
}

pub fn attribute<'a>(node: Node<'a, 'a>, wanted: &str) -> Option<&'a str> {
    node.attributes().find(|it| it.name() == wanted).map(|it| it.value())
}

pub fn value<'a>(parent: Node<'a, 'a>, wanted: &str) -> Option<&'a str> {
    attribute(child(parent, wanted)?, "val")
}
