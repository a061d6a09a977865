package shop;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;

/** One resource, so that Quarkus starts its HTTP server and generates code. */
@Path("/")
public class Greeting {
    @GET
    public String greet() {
        return "hello";
    }
}
