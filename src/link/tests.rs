use super::*;
use crate::lesson::InMemoryTarget as Scene;
use crate::model::{APP, Kind};
use crate::resolve::find;
use crate::world::World;

fn world(scenario: &str, target: &str) -> World {
    Scene::new(scenario, 17, target).unwrap().world().unwrap()
}

#[test]
fn a_member_is_resolved_as_the_jvm_resolves_it() {
    for (statement, library, expected, why) in [
        ("call l.L: void m()", "class l.L\n  void m()", None, "it is there"),
        ("call l.L: void m(int)", "class l.L\n  void m()", Some("NoSuchMethodError"), "the descriptor counts"),
        ("call l.L: void m()", "class l.L extends l.B\n class l.B\n  void m()", None, "it is inherited"),
        (
            "call l.L: void m()",
            "class l.L implements l.I\n interface l.I\n  default void m()",
            None,
            "a default method",
        ),
        (
            "call static l.L: void m()",
            "class l.L implements l.I\n interface l.I\n  static void m()",
            Some("NoSuchMethodError"),
            "an interface keeps its static methods",
        ),
        (
            "new l.L(int)",
            "class l.L extends l.B\n class l.B\n  void <init>()\n  void <init>(int)",
            Some("NoSuchMethodError"),
            "constructors are not inherited",
        ),
        (
            "get static l.L: int f",
            "class l.L implements l.I\n interface l.I\n  int f",
            None,
            "an interface's constant is inherited",
        ),
        ("get l.L: int f", "class l.L\n  static int f", Some("IncompatibleClassChangeError"), "it became static"),
        (
            "call interface l.L: void m()",
            "class l.L\n  void m()",
            Some("IncompatibleClassChangeError"),
            "it became a class",
        ),
        (
            "call l.L: void m()",
            "class l.L\n  protected void m()",
            Some("IllegalAccessError"),
            "the caller is no subclass",
        ),
        ("new l.L", "abstract class l.L", Some("InstantiationError"), "it became abstract"),
        ("cast l.L", "class l.L extends l.Gone", Some("NoClassDefFoundError"), "its superclass is missing"),
        ("call java.lang.invoke.MethodHandle: int invoke(long)", "class l.L", None, "a handle takes any descriptor"),
        ("pass l.L as l.B", "class l.L\n class l.B", Some("VerifyError"), "it is no subclass"),
        ("pass l.L as l.B", "class l.L extends l.B\n class l.B", None, "it is one"),
    ] {
        let world = world(
            &format!("jar a.jar\n class a.A\n  void run()\n   {statement}\njar l.jar\n {library}"),
            "a.jar l.jar",
        );
        let (linker, caller) = (Linker::new(&world), find(&world, APP, Kind::Class, "a/A").unwrap());
        let broken = [linker.broken_links(caller), linker.unverifiable_links(caller)].concat();
        assert_eq!(broken.first().map(|link| link.java_error(&world)), expected, "{why}");
    }
}

#[test]
fn a_method_is_as_likely_as_the_weakest_edge_of_its_best_path() {
    use Likelihood::*;
    let call = "call static l.L: void m()";
    for (statements, expected, why) in [
        (String::new(), None, "nothing calls it"),
        (call.to_owned(), Some(Certain), "no branch can skip it"),
        (format!("if always\n    {call}"), Some(Called), "a branch can"),
        (format!("if l.L.on\n    {call}"), Some(Gated), "a flag decides"),
        (format!("try java.lang.LinkageError\n    {call}"), Some(Sheltered), "a handler is ready"),
        (format!("try java.lang.LinkageError\n    {call}\n   {call}"), Some(Certain), "the better of two paths counts"),
        ("load l.Made".to_owned(), Some(Reflected), "the constructor of a class that is looked up calls it"),
    ] {
        let library = format!(
            "jar l-1.jar\n class l.L\n  static boolean on\n  static void m()\n class l.Made\n  void <init>()\n   {call}"
        );
        let world = world(
            &format!("jar a.jar\n class a.A\n  static void main(java.lang.String[])\n   {statements}\n{library}"),
            "java -cp a.jar:l-1.jar a.A",
        );
        let (linker, progress) = (Linker::new(&world), Progress::default());
        let links = Links::of(&linker, &[APP], &progress);
        let reach = Reach::of(&linker, &links, &Roles::of(&world, &links), &[APP], &progress);
        let method = Some(crate::facts::Signature::of("m", "()V"));
        let found = reach.place(&world, CodeLocation { class: find(&world, APP, Kind::Class, "l/L").unwrap(), method });
        assert_eq!(found.map(|found| found.reached.likelihood), expected, "{why}");
    }
}

#[test]
fn a_cancelled_analysis_links_nothing_more() {
    let world = world("jar a.jar\n class a.A extends gone.B", "a.jar");
    let broken = |progress| Links::of(&Linker::new(&world), &[APP], progress).broken.len();
    let (running, cancelled) = (Progress::default(), Progress::default());
    cancelled.cancel();
    assert_eq!((broken(&running), broken(&cancelled)), (1, 0));
}
