package shop;

import java.io.StringReader;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.graph.SimpleDirectedGraph;
import org.jgrapht.nio.dot.DOTImporter;

/** Reads a graph. */
public class Shop {
    public static void main(String[] arguments) {
        var graph = new SimpleDirectedGraph<String, DefaultEdge>(DefaultEdge.class);
        var reader = new DOTImporter<String, DefaultEdge>();
        reader.setVertexFactory(name -> name);
        reader.importGraph(graph, new StringReader("digraph { \"tea\" -> cup }"));
        System.out.println(graph);
    }
}
