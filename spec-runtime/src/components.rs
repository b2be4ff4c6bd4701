//! Strongly connected components, by Tarjan's algorithm without recursion.

pub(crate) trait Successors {
    fn push_successors(&self, node: u32, out: &mut Vec<u32>);
}

const UNVISITED: u32 = 0;
/// This also marks a node outside the subgraph, so that edges to it are ignored.
const FINISHED: u32 = u32::MAX;

/// A node on the depth-first path.
struct Frame {
    node: u32,
    /// The time at which the node was first visited.
    order: u32,
    /// Where the node's unexamined successors begin on the stack of successors.
    successors: usize,
}

pub(crate) struct Tarjan {
    /// For each node, the earliest visit that it is known to reach.
    lowest: Vec<u32>,
}

impl Tarjan {
    pub(crate) fn new(nodes: usize) -> Self {
        Self {
            lowest: vec![FINISHED; nodes],
        }
    }

    /// Gives `found` each component of the subgraph on `nodes`.
    pub(crate) fn components(
        &mut self,
        nodes: &[u32],
        graph: &impl Successors,
        found: &mut dyn FnMut(&[u32]),
    ) {
        self.components_from(nodes.to_vec(), nodes.iter().copied(), graph, found);
    }

    /// As [`Self::components`], for those that `roots` reach. If that leaves some out, later calls
    /// may go through them too.
    pub(crate) fn components_from(
        &mut self,
        roots: Vec<u32>,
        nodes: impl Iterator<Item = u32>,
        graph: &impl Successors,
        found: &mut dyn FnMut(&[u32]),
    ) {
        let lowest = &mut self.lowest;
        nodes.for_each(|node| lowest[node as usize] = UNVISITED);
        let mut path = Vec::<Frame>::new();
        let mut successors = roots;
        let mut open = Vec::new();
        let mut order = UNVISITED;
        loop {
            let (floor, top) = path
                .last()
                .map_or((0, None), |top| (top.successors, Some(top.node as usize)));
            if successors.len() > floor {
                let node = successors[successors.len() - 1];
                if lowest[node as usize] == UNVISITED {
                    // The node stays among its parent's successors, to be met again later.
                    order += 1;
                    lowest[node as usize] = order;
                    open.push(node);
                    path.push(Frame {
                        node,
                        order,
                        successors: successors.len(),
                    });
                    graph.push_successors(node, &mut successors);
                } else {
                    successors.pop();
                    top.into_iter()
                        .for_each(|top| lowest[top] = lowest[top].min(lowest[node as usize]));
                }
                continue;
            }
            let Some(Frame { node, order, .. }) = path.pop() else {
                return;
            };
            if lowest[node as usize] == order {
                let start = open.iter().rposition(|member| *member == node).unwrap_or(0);
                found(&open[start..]);
                open.drain(start..)
                    .for_each(|member| lowest[member as usize] = FINISHED);
            }
        }
    }
}
