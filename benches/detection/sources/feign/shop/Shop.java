package shop;

import com.sun.net.httpserver.HttpServer;
import feign.Feign;
import feign.RequestLine;
import feign.hc5.ApacheHttp5Client;
import feign.jackson.JacksonDecoder;
import java.net.InetSocketAddress;
import java.util.List;

/** Asks its own server for an item. */
public class Shop {
    public interface Items {
        @RequestLine("GET /")
        List<String> all();
    }

    public static void main(String[] arguments) throws Exception {
        // Other threads would keep a program alive that has failed.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        var server = HttpServer.create(new InetSocketAddress("127.0.0.1", Integer.getInteger("port")), 0);
        server.createContext("/", call -> {
            call.sendResponseHeaders(200, 0);
            call.getResponseBody().write("[\"tea\"]".getBytes());
            call.close();
        });
        server.start();
        var client = Feign.builder().client(new ApacheHttp5Client()).decoder(new JacksonDecoder());
        System.out.println(client.target(Items.class, "http://127.0.0.1:" + Integer.getInteger("port")).all());
        System.exit(0);
    }
}
