package shop;

import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/** Asks its own server how it is. */
public class Shop {
    public static void main(String[] arguments) throws Exception {
        // Other threads would keep a program alive that has failed.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        var address = new InetSocketAddress("127.0.0.1", Integer.getInteger("port"));
        var health = new HealthStatusManager().getHealthService();
        var server = NettyServerBuilder.forAddress(address).addService(health).build().start();
        var client = HealthGrpc.newBlockingStub(NettyChannelBuilder.forAddress(address).usePlaintext().build());
        var question = HealthCheckRequest.getDefaultInstance();
        System.out.println(client.withDeadlineAfter(1, TimeUnit.MINUTES).check(question));
        server.shutdownNow();
    }
}
