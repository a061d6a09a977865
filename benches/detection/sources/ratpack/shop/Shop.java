package shop;

import java.net.InetAddress;
import ratpack.jackson.Jackson;
import ratpack.server.RatpackServer;

/** Answers with an item as JSON. */
public class Shop {
    public static void main(String[] arguments) throws Exception {
        // Other threads would keep a program alive that has failed.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        var host = InetAddress.getLoopbackAddress();
        RatpackServer.start(server -> server
                .serverConfig(settings -> settings.address(host).port(Integer.getInteger("port")))
                .handlers(chain -> chain.get("items/:name", call -> call.render(Jackson.json(call.getPathTokens())))));
    }
}
