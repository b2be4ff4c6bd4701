---- MODULE UndirectedGraphs ----
LOCAL INSTANCE Relation

LOCAL HasEdges(graph, sizes) ==
  DOMAIN graph = {"node", "edge"} /\ \A edge \in graph.edge : edge \subseteq graph.node /\ Cardinality(edge) \in sizes
IsUndirectedGraph(graph) == HasEdges(graph, {1, 2})
IsLoopFreeUndirectedGraph(graph) == HasEdges(graph, {2})

LOCAL Edges(graph) == [one, other \in graph.node |-> {one, other} \in graph.edge]
AreConnectedIn(from, to, graph) ==
  {from, to} \subseteq graph.node /\ ReflexiveTransitiveClosure(Edges(graph), graph.node)[from, to]
ConnectedComponents(graph) == {{to \in graph.node : AreConnectedIn(from, to, graph)} : from \in graph.node}
IsStronglyConnected(graph) == graph.node # {} /\ IsConnected(Edges(graph), graph.node)

====
