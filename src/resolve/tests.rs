use super::*;
use crate::lesson::InMemoryTarget;
use crate::model::APP;

#[test]
fn the_first_copy_wins_in_the_order_of_the_loaders_policy() {
    for (policy, class, expected, why) in [
        ("parent-first", "p/Shared", "parent.jar", "the parent is asked first"),
        ("child-first", "p/Shared", "first.jar", "its own roots come first, in their order"),
        ("child-first", "p/Parents", "parent.jar", "the parent is the last resort"),
        ("parent-first", "p/Seconds", "second.jar", "a later root has what the others lack"),
        ("parent-first", "java/lang/String", "java.base", "the JDK's copy is never hidden"),
    ] {
        let scenario = format!(
            "jar parent.jar\n class p.Shared\n class p.Parents\njar first.jar\n class p.Shared\n class java.lang.String\n\
             jar second.jar\n class p.Shared\n class p.Seconds\nfile tree.toml\n | class-path = ['parent.jar']\n \
             | [[loader]]\n | name = 'child'\n | policy = '{policy}'\n | roots = ['first.jar', 'second.jar']"
        );
        let world = InMemoryTarget::new(&scenario, 17, "tree.toml").unwrap().world().unwrap();
        let child = world.spec.loader_named("child").unwrap();
        assert_eq!(find(&world, child, Kind::Class, class).map(|item| world.label(item)), Some(expected), "{why}");
        assert_eq!(find_class(&world, child, ClassName::of(class)), find(&world, child, Kind::Class, class), "{why}");
    }
}

#[test]
fn a_class_that_is_found_may_still_fail_to_define() {
    for (classes, expected, why) in [
        ("class p.C", None, "nothing is wrong"),
        ("class p.C\n  release 21", Some("UnsupportedClassVersionError"), "it is too new"),
        ("class p.C\n  named p.D", Some("NoClassDefFoundError"), "it has another name"),
        ("class p.C extends p.Gone", Some("NoClassDefFoundError"), "its superclass is missing"),
        ("class p.C extends p.D\n class p.D extends p.C", Some("ClassCircularityError"), "it extends itself"),
        ("class p.C extends p.D\n final class p.D", Some("IncompatibleClassChangeError"), "its superclass is final"),
        ("class p.C implements p.D\n class p.D", Some("IncompatibleClassChangeError"), "its interface is a class"),
        (
            "class p.C extends q.D\n package-private class q.D",
            Some("IllegalAccessError"),
            "its superclass is closed to it",
        ),
        (
            "class p.C extends p.D\n  void m()\n class p.D\n  final void m()",
            Some("IncompatibleClassChangeError"),
            "it overrides a final method",
        ),
    ] {
        let world = InMemoryTarget::new(&format!("jar a.jar\n {classes}"), 17, "a.jar").unwrap().world().unwrap();
        let failure = define(&world, find(&world, APP, Kind::Class, "p/C").unwrap()).err();
        assert_eq!(failure.map(|failure| failure.kind.java_error(Some(17))), expected, "{why}");
    }
}

#[test]
fn a_deep_class_gets_one_answer_whatever_was_asked_before() {
    let chain: String = (1..=300).map(|level| format!(" class p.C{level} extends p.C{}\n", level - 1)).collect();
    let example = InMemoryTarget::new(&format!("jar a.jar\n class p.C0\n{chain}"), 17, "a.jar").unwrap();
    let (cold, warm) = (example.world().unwrap(), example.world().unwrap());
    let loading = (0..300).filter(|level| load(&warm, APP, &format!("p/C{level}")).loaded().is_some()).count();
    assert!((200..300).contains(&loading), "{loading}");
    let [cold, warm] = [cold, warm].map(|world| walk(&world, APP, &Name::class("p.C300")));
    assert_eq!((&cold.outcome, &cold.doubts), (&warm.outcome, &warm.doubts));
    assert_eq!(cold.doubts, [Doubt::StackSize]);
}
