package users.frameworks;

import javax.xml.XMLConstants;
import javax.xml.datatype.DatatypeFactory;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.SAXParserFactory;
import javax.xml.stream.XMLEventFactory;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.transform.TransformerFactory;
import javax.xml.validation.SchemaFactory;
import javax.xml.xpath.XPathFactory;

/** Prints each JAXP factory with the class that implements it. */
public final class Factories {
    public static void main(String[] arguments) throws Exception {
        print(DocumentBuilderFactory.class, DocumentBuilderFactory.newInstance());
        print(SAXParserFactory.class, SAXParserFactory.newInstance());
        print(TransformerFactory.class, TransformerFactory.newInstance());
        print(SchemaFactory.class, SchemaFactory.newInstance(XMLConstants.W3C_XML_SCHEMA_NS_URI));
        print(XPathFactory.class, XPathFactory.newInstance());
        print(XMLInputFactory.class, XMLInputFactory.newInstance());
        print(XMLOutputFactory.class, XMLOutputFactory.newInstance());
        print(XMLEventFactory.class, XMLEventFactory.newInstance());
        print(DatatypeFactory.class, DatatypeFactory.newInstance());
    }

    private static void print(Class<?> factory, Object instance) {
        System.out.println(factory.getName() + " " + instance.getClass().getName());
    }
}
