package shop;

import java.util.HashMap;
import net.sf.jasperreports.engine.JREmptyDataSource;
import net.sf.jasperreports.engine.JasperCompileManager;
import net.sf.jasperreports.engine.JasperExportManager;
import net.sf.jasperreports.engine.JasperFillManager;
import net.sf.jasperreports.engine.design.JasperDesign;

/** Compiles a report, and fills it. */
public class Shop {
    public static void main(String[] arguments) throws Exception {
        var design = new JasperDesign();
        design.setName("tea");
        var report = JasperCompileManager.compileReport(design);
        var filled = JasperFillManager.fillReport(report, new HashMap<>(), new JREmptyDataSource());
        System.out.println(JasperExportManager.exportReportToXml(filled));
    }
}
