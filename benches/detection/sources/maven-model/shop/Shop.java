package shop;

import java.io.File;
import org.apache.maven.model.building.DefaultModelBuilderFactory;
import org.apache.maven.model.building.DefaultModelBuildingRequest;

/** Works out the effective model of a project. */
public class Shop {
    public static void main(String[] arguments) throws Exception {
        var request = new DefaultModelBuildingRequest().setPomFile(new File("project.xml"));
        var model = new DefaultModelBuilderFactory().newInstance().build(request).getEffectiveModel();
        System.out.println("found " + model);
    }
}
