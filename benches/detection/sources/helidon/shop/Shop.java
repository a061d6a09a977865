package shop;

import io.helidon.webserver.Routing;
import io.helidon.webserver.WebServer;

/** Answers with the name of an item. */
public class Shop {
    public static void main(String[] arguments) {
        // Other threads would keep a program alive that has failed.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        var routes = Routing.builder().get("/items/{name}", (call, reply) -> reply.send(call.path().param("name")));
        WebServer.builder(routes).host("127.0.0.1").port(Integer.getInteger("port")).build().start().await();
    }
}
