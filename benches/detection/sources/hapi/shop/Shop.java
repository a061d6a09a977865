package shop;

import ca.uhn.fhir.context.FhirContext;
import org.hl7.fhir.r4.model.Organization;

/** Writes a record as JSON. */
public class Shop {
    public static void main(String[] arguments) {
        var parser = FhirContext.forR4().newJsonParser();
        System.out.println(parser.encodeResourceToString(new Organization().setName("tea")));
    }
}
