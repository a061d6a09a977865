package shop;

import org.apache.shiro.authc.UsernamePasswordToken;
import org.apache.shiro.config.Ini;
import org.apache.shiro.env.BasicIniEnvironment;

/** Logs a customer in. */
public class Shop {
    public static void main(String[] arguments) {
        var settings = new Ini();
        settings.load("[main]\ncacheManager = org.apache.shiro.cache.MemoryConstrainedCacheManager\n"
                + "[users]\nguest = tea");
        var security = new BasicIniEnvironment(settings).getSecurityManager();
        var customer = security.authenticate(new UsernamePasswordToken("guest", "tea"));
        System.out.println("found " + customer.getPrincipals());
    }
}
