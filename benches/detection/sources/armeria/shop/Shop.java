package shop;

import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.server.Server;
import java.net.InetSocketAddress;

/** Answers with an item as JSON. */
public class Shop {
    public static void main(String[] arguments) {
        // Other threads would keep a program alive that has failed.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        Server.builder()
                .http(new InetSocketAddress("127.0.0.1", Integer.getInteger("port")))
                .defaultHostname("localhost")
                .service("/items/{name}", (call, request) -> HttpResponse.ofJson(call.pathParams()))
                .build()
                .start()
                .join();
    }
}
