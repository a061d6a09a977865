package shop;

import java.net.InetAddress;
import java.util.Map;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.MockWebServer;
import retrofit2.Call;
import retrofit2.Retrofit;
import retrofit2.converter.gson.GsonConverterFactory;
import retrofit2.http.GET;

/** Asks its own server for an item. */
public class Shop {
    public interface Items {
        @GET("item")
        Call<Map<String, String>> first();
    }

    public static void main(String[] arguments) throws Exception {
        // Other threads would keep a program alive that has failed.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        var server = new MockWebServer();
        server.enqueue(new MockResponse().setBody("{\"name\": \"tea\"}"));
        server.start(InetAddress.getLoopbackAddress(), 0);
        var client = new Retrofit.Builder().baseUrl("http://127.0.0.1:" + server.getPort());
        var items = client.addConverterFactory(GsonConverterFactory.create()).build().create(Items.class);
        System.out.println(items.first().execute().body());
        System.exit(0);
    }
}
