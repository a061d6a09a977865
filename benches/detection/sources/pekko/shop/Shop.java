package shop;

import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.http.javadsl.Http;
import org.apache.pekko.http.javadsl.model.HttpResponse;

/** Answers with the address that it was asked for. */
public class Shop {
    public static void main(String[] arguments) {
        // Other threads would keep a program alive that has failed.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        Http.get(ActorSystem.create())
                .newServerAt("127.0.0.1", Integer.getInteger("port"))
                .bindSync(request -> HttpResponse.create().withEntity(request.getUri().path()));
    }
}
