package shop;

import java.io.File;
import org.eclipse.rdf4j.repository.sail.SailRepository;
import org.eclipse.rdf4j.sail.memory.MemoryStore;

/** Loads a graph, and queries it. */
public class Shop {
    public static void main(String[] arguments) throws Exception {
        try (var graph = new SailRepository(new MemoryStore()).getConnection()) {
            graph.add(new File("items.ttl"));
            graph.prepareTupleQuery("select * { ?item ?has ?value }").evaluate().forEach(System.out::println);
        }
    }
}
