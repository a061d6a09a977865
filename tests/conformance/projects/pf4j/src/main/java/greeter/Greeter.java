package greeter;

import org.apache.commons.lang3.StringUtils;
import org.pf4j.Plugin;

/** A plugin that uses a library of its own. */
public final class Greeter extends Plugin {
    @Override
    public void start() {
        System.out.println(StringUtils.capitalize("hello"));
    }
}
