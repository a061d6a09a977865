package shop;

import io.dropwizard.core.Application;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Environment;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import java.util.Map;

/** Answers with an item as JSON. */
public class Shop extends Application<Configuration> {
    @Path("items/{name}")
    public static class Items {
        @GET
        @Produces("application/json")
        public Map<String, String> item(@PathParam("name") String name) {
            return Map.of("name", name);
        }
    }

    public static void main(String[] arguments) throws Exception {
        System.setProperty("dw.server.connector.port", System.getProperty("port"));
        new Shop().run(arguments);
    }

    @Override
    public void run(Configuration configuration, Environment environment) {
        environment.jersey().register(Items.class);
    }
}
