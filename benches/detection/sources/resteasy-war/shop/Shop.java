package shop;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Application;
import java.util.Map;

/** Answers with an item as JSON. */
@ApplicationPath("/")
public class Shop extends Application {
    @Path("items/{name}")
    public static class Items {
        @GET
        @Produces("application/json")
        public Map<String, String> item(@PathParam("name") String name) {
            return Map.of("name", name);
        }
    }
}
