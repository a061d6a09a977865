package shop;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import java.net.URI;
import org.glassfish.jersey.grizzly2.httpserver.GrizzlyHttpServerFactory;
import org.glassfish.jersey.server.ResourceConfig;

/** Answers with the name of an item. */
public class Shop {
    @Path("items/{name}")
    public static class Items {
        @GET
        public String name(@PathParam("name") String name) {
            return name;
        }
    }

    public static void main(String[] arguments) {
        // Other threads would keep a program alive that has failed.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        var address = URI.create("http://127.0.0.1:" + Integer.getInteger("port") + "/");
        GrizzlyHttpServerFactory.createHttpServer(address, new ResourceConfig(Items.class));
    }
}
