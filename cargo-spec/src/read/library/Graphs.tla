---- MODULE Graphs ----
EXTENDS SequencesExt, Relation

IsDirectedGraph(graph) == DOMAIN graph = {"node", "edge"} /\ graph.edge \subseteq graph.node \X graph.node
Transpose(graph) == [node |-> graph.node, edge |-> {<<to, from>> : <<from, to>> \in graph.edge}]
IsUndirectedGraph(graph) == IsDirectedGraph(graph) /\ Transpose(graph).edge = graph.edge
Successors(graph, from) == {to \in graph.node : <<from, to>> \in graph.edge}
Predecessors(graph, to) == {from \in graph.node : <<from, to>> \in graph.edge}

LOCAL Edges(graph) == [from, to \in graph.node |-> <<from, to>> \in graph.edge]
AreConnectedIn(from, to, graph) ==
  {from, to} \subseteq graph.node /\ ReflexiveTransitiveClosure(Edges(graph), graph.node)[from, to]
IsStronglyConnected(graph) == IsConnected(Edges(graph), graph.node)
HasCycle(graph) == \E node \in graph.node : TransitiveClosure(Edges(graph), graph.node)[node, node]
IsDag(graph) == IsDirectedGraph(graph) /\ ~HasCycle(graph)
IsTreeWithRoot(graph, root) ==
  /\ IsDirectedGraph(graph)
  /\ root \in graph.node
  /\ \A node \in graph.node :
       /\ Cardinality(Successors(graph, node)) = IF node = root THEN 0 ELSE 1
       /\ AreConnectedIn(node, root, graph)

====
