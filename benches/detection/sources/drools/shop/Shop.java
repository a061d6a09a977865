package shop;

import org.drools.model.codegen.ExecutableModelProject;
import org.kie.api.io.ResourceType;
import org.kie.internal.utils.KieHelper;

/** Compiles a rule, and fires it. */
public class Shop {
    public static void main(String[] arguments) {
        String rule = "rule shout when name : String() then System.out.println(name.toUpperCase()); end";
        var rules = new KieHelper().addContent(rule, ResourceType.DRL).build(ExecutableModelProject.class);
        rules.newStatelessKieSession().execute("tea");
    }
}
