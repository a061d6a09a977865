package shop;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import java.util.Map;

/** Answers with an item as JSON. */
@Path("items/{name}")
public class Items {
    @GET
    @Produces("application/json")
    public Map<String, String> item(@PathParam("name") String name) {
        return Map.of("name", name);
    }
}
