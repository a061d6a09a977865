use super::*;
use std::io::Write;

const METHOD: &str = "java.lang.NoSuchMethodError: 'void a.B.c(int)'";

fn lines(bytes: &[u8]) -> Vec<String> {
    let mut lines = Vec::new();
    for_each_line(bytes, |line| lines.push(line.to_owned())).unwrap();
    lines
}

fn scan(text: &str) -> Log {
    let mut scanner = Scanner::new(["No suitable driver found for "].into_iter());
    for_each_line(text.as_bytes(), |line| scanner.read(line)).unwrap();
    scanner.finish()
}

#[track_caller]
fn only_error(text: &str) -> Trace {
    let mut errors = scan(text).errors;
    assert_eq!(errors.len(), 1, "{text}\n{errors:#?}");
    errors.remove(0)
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn the_way_that_a_log_was_kept_changes_no_line() {
    let utf_16: Vec<u8> = "\u{feff}one é\r\ntwo b\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, how) in [
        ("one é\rtwo b\r".into(), "CR"),
        ("\u{feff}one é\r\n\r\ntwo b".into(), "BOM and CRLF"),
        ("\0\0\0\0\0one é\ntwo b\n".into(), "truncated while open"),
        ("\x1b[01;31m\x1b[Kone\x1b[m\x1b[K é\n\x1b[38;5;9mtwo b\x1b[0m\n".into(), "grep --color"),
        ("{\"log\":\"one é\\r\\n\",\"stream\":\"stderr\"}\n{\"log\":\"\\u001b[1mtwo b\\n\"}\n".into(), "Docker"),
        ("{\"level\":\"INFO\",\"message\":\"one é\\ntwo b\"}".into(), "a JSON layout"),
        ("one é#012two b".into(), "syslog"),
        (
            "2026-01-02T03:04:05.1Z stderr P on\n2026-01-02T03:04:05.1Z stderr P e \n2026-01-02T03:04:05.2Z stderr F é\n\
             2026-01-02T03:04:06.1+01:00 stdout P two b"
                .into(),
            "Kubernetes' partial lines",
        ),
        ("2026-01-02T03:04:05Z stdout P two\n2026-01-02T03:04:05Z stderr F one é\n2026-01-02T03:04:05Z stdout F  b".into(), "two streams"),
        ("{\n  \"level\" : \"INFO\",\n  \"message\" : \"one \\u00e9\\ntwo \\u0062\"\n}\n".into(), "pretty JSON"),
        (
            "{\"_CMDLINE\":\"java -jar a.jar\",\"MESSAGE\":[27,91,109,111,110,101,32,195,169]}\n\
             {\n\t\"_PID\" : \"1\",\n\t\"MESSAGE\" : [\n\t\t116,\n\t\t119,\n\t\t111,\n\t\t32,\n\t\t98\n\t]\n}"
                .into(),
            "the journal's arrays of bytes",
        ),
        ([gzip("one é\n"), gzip("two b\n")].concat(), "gzip files joined"),
        (utf_16, "PowerShell"),
    ] {
        assert_eq!(lines(&bytes), ["one é", "two b"], "{how}");
    }
}

#[test]
fn a_brace_that_starts_no_json_loses_no_line() {
    assert_eq!(lines(b"{\n  one\ntwo\n{\n  three"), ["{", "  one", "two", "{", "  three"]);
}

#[test]
fn an_escaped_name_is_read_in_a_field_without_its_object() {
    let field = r#"shop |   "trace": "java.lang.NoSuchMethodError: \u0027void a.B.\u003cinit\u003e()\u0027","#;
    let member = Member { owner: Some("a/B".into()), name: "<init>".into(), descriptor: Some("()V".into()) };
    assert_eq!(only_error(field).problem, Some(LoggedProblem::MissingMember(member)));
}

#[test]
fn a_line_that_docker_cut_up_is_whole_again() {
    let start = "x".repeat(16_384);
    assert_eq!(lines(format!("{{\"log\":\"{start}\"}}\n{{\"log\":\"y\\n\"}}\n").as_bytes()), [start + "y"]);
}

#[test]
fn a_gzip_file_that_is_cut_short_gives_its_lines_and_then_an_error() {
    let packed = gzip("one\ntwo\n");
    let mut count = 0;
    assert!(for_each_line(&packed[..packed.len() - 4], |_| count += 1).is_err());
    assert_eq!(count, 2);
}

#[test]
fn class_loads_are_read_in_each_wording() {
    for (line, class, source) in [
        ("[0.1s][info][class,load] a.B source: file:/x.jar", "a.B", "file:/x.jar"),
        ("[Loaded a.B from C:\\new\\rt.jar]", "a.B", "C:\\new\\rt.jar"),
        ("class load: a/B from: file:/x.jar ", "a/B", "file:/x.jar"),
        ("class load: a/B", "a/B", ""),
    ] {
        assert_eq!(ClassLoad::parse(&lines(line.as_bytes())[0]), Some(ClassLoad { class, source }));
    }
}

#[test]
fn a_missing_method_is_read_in_each_wording() {
    let member = Member { owner: Some("a/B".into()), name: "c".into(), descriptor: Some("(I)V".into()) };
    let banner = |method: &str| {
        format!(
            "An attempt was made to call a method that does not exist. The attempt was made from the following \
             location:\n\n    p.Caller.run(Caller.java:3)\n\nThe following method did not exist:\n\n    {method}\n\n\
             The calling method's class, p.Caller, was loaded from the following location:\n"
        )
    };
    let prefixed: String = banner("a.B.c(I)V").lines().map(|line| format!("shop-1  | {line}\n")).collect();
    for text in [banner("'void a.B.c(int)'"), banner("a.B.c(I)V"), banner("a.B.c(I)V").replace('\n', " "), prefixed] {
        let trace = only_error(&text);
        assert_eq!(trace.problem, Some(LoggedProblem::MissingMember(member.clone())), "{text}");
        assert_eq!(trace.thrown.frames[0].class, "p/Caller", "{text}");
    }
    for text in [
        METHOD,
        "java.lang.NoSuchMethodError: a.B.c(I)V",
        "java.lang.NoSuchMethodError:\n  a.B.c(I)V",
        "java.lang.NoSuchMethodError: void a.B.c(int)",
        "java.lang.NoSuchMethodError: a.B: method 'void c(int)' not found",
        "java.lang.NoSuchMethodError: a.B: method c(I)V not found",
        "java.lang.NoSuchMethodError: a/B.c(I)V (loaded from file:/x.jar by L@1) called from class p.Caller",
        "An attempt was made to call the method a.B.c(I)V but it does not exist. Its class, a.B, is available",
        "[ERROR]   ShopTest.pays:12 » NoSuchMethod 'void a.B.c(int)'",
        "[ERROR]   ShopTest.pays:12 » NoSuchMethodError a.B.c(I)V",
        "Execution failed for task ':run'.\n> 'void a.B.c(int)'",
        "   > a.B.c(I)V",
        "* What went wrong:\n'void a.B.c(int)'",
        &format!("{METHOD}\n[ERROR]   ShopTest.pays:12 » NoSuchMethod 'void a.B..."),
    ] {
        assert_eq!(only_error(text).problem, Some(LoggedProblem::MissingMember(member.clone())), "{text}");
    }
}

#[test]
fn other_messages_are_read_as_what_they_say() {
    let cast = |object: &str, target: &str| LoggedProblem::Cast { object: object.into(), target: target.into() };
    let verify = "java.lang.VerifyError: Bad type on operand stack\nException Details:\n  Location:\n    \
        p/Main.run(La/B;)V @7: invokestatic\n  Reason:\n    Type 'a/B' (current frame, stack[0]) is not assignable to \
        'a/C'\n  Current Frame:\n    bci: @7\n\n\tat p.Main.main(Main.java:1)";
    let not_assignable =
        LoggedProblem::NotAssignable { found: "a/B".into(), expected: "a/C".into(), user: Some("p/Main".into()) };
    let split = LoggedProblem::SplitPackage { package: "p.q".into(), modules: ["a".into(), "b".into()] };
    let too_new = |releases| LoggedProblem::TooNew { class: "a/B".into(), releases };
    for (text, expected) in [
        (verify, not_assignable.clone()),
        (&verify.replace('\n', " "), not_assignable),
        ("java.lang.ClassCastException: Cannot cast a.B to a.B", cast("a/B", "a/B")),
        ("GroovyCastException: Cannot cast object 'up to 5' with class 'a.B' to class 'a.B'", cast("a/B", "a/B")),
        ("java.lang.ClassCastException: a.B incompatible with a.C", cast("a/B", "a/C")),
        ("java.lang.ClassCastException: class [La.B; cannot be cast to class [La.C; ([La.B; is", cast("a/B", "a/C")),
        (
            "ClassCastException: cannot assign instance of a.B to field p.H.f of type a.C in instance",
            cast("a/B", "a/C"),
        ),
        ("java.lang.IllegalArgumentException: Can not set final a.C field p.H.f to a.B", cast("a/B", "a/C")),
        ("java.lang.NoClassDefFoundError: a.B (initialization failure)", LoggedProblem::Uninitialized("a/B".into())),
        ("java.lang.NoClassDefFoundError: a/b/SomeException", LoggedProblem::Absent("a/b/SomeException".into())),
        ("java.lang.NoClassDefFoundError: [La/B;", LoggedProblem::Absent("a/B".into())),
        ("java.lang.TypeNotPresentException: Type a.B not present", LoggedProblem::Absent("a/B".into())),
        ("ClassNotFoundException: See https://example.org/x.html to load a.B", LoggedProblem::Absent("a/B".into())),
        ("Error: Could not find or load main class Main", LoggedProblem::Absent("Main".into())),
        ("> a/b/C", LoggedProblem::Absent("a/b/C".into())),
        ("  T.t:1 » NoClassDefFound a/b/Lo...", LoggedProblem::CutShort("a/b/Lo".into())),
        ("UnsupportedClassVersionError: JVMCFRE003 bad major version; class=a/B, offset=6", too_new(None)),
        (
            "UnsupportedClassVersionError: JVMCFRE199E bad major version 55.0 of class=a/B, the maximum supported \
             major version is 52.0; offset=6",
            too_new(Some([11, 8])),
        ),
        (
            "java.lang.LinkageError: loading constraint violation: loader \"x/L@1\" previously initiated loading for \
             a different type with name \"a/B\" defined by loader \"x/M@2\"",
            LoggedProblem::Contested("a/B".into()),
        ),
        ("java.lang.module.ResolutionException: Modules b and a export package p.q to module m", split.clone()),
        ("ResolutionException: Module a contains package p.q, module b exports package p.q to a", split.clone()),
        ("java.lang.LayerInstantiationException: Package p.q in both module a and module b", split),
        (
            "java.sql.SQLException: No suitable driver found for jdbc:h2:mem:shop",
            LoggedProblem::Phrase { phrase: "No suitable driver found for ", next_word: "jdbc".into() },
        ),
    ] {
        assert_eq!(only_error(text).problem, Some(expected), "{text}");
    }
}

#[test]
fn a_chain_is_one_error_with_the_frames_of_the_code_that_met_it() {
    let chain = "java.util.ServiceConfigurationError: a.S: Provider a.P could not be instantiated\n\
        \tat java.base/java.util.ServiceLoader.fail(ServiceLoader.java:586)\n\
        Caused by: java.lang.NoClassDefFoundError: x/Y\n\tat plugin//a.P.<init>(P.java:3) ~[p-1.0.jar!/:1.0]\n\t... 9 more\n\
        Caused by: java.lang.ClassNotFoundException: x.Y\n\tat a.Loader.loadClass (Loader.java:1)\n";
    let frame = Frame {
        class: "a/P".into(),
        method: "<init>".into(),
        loader: Some("plugin".into()),
        jar: Some("p-1.0.jar".into()),
    };
    for text in [chain.repeat(3), chain.repeat(3).replace(['\n', '\t'], " ")] {
        let trace = only_error(&text);
        assert_eq!((trace.error, trace.times), (Some(JavaError::NoClassDefFound), 3));
        assert_eq!(trace.thrown.frames, std::slice::from_ref(&frame));
        assert_eq!(trace.root_cause.unwrap().frames[0].class, "a/Loader");
    }
}

#[test]
fn ordinary_lines_are_no_errors() {
    let log = scan(
        "> Task :shop:run\n> src/main/App.java\nINFO started at 10.5 (ms)\nError: none\nCannot cast INT to DATE\nuser 'a.b(c)' came",
    );
    assert!(log.errors.is_empty() && log.other_traces.is_empty(), "{log:#?}");
}

#[test]
fn any_other_trace_is_kept_by_its_root_cause() {
    let log =
        scan("a.Oops: x\n\tat a.B.c(B.java:1)\nCaused by: a.Worse: y\n\tat a.D$$Lambda$1/0x01.run(Unknown Source)");
    let [trace] = &log.other_traces[..] else { panic!("{log:#?}") };
    assert_eq!((trace.thrown.name.as_str(), trace.thrown.frames[0].class.as_str()), ("Worse", "a/D"));
}

#[test]
fn loaders_are_named_as_the_message_names_them() {
    let message = "(a.B is in unnamed module of loader 'app'; a.B is in unnamed module of loader x.Restart @1f)";
    assert_eq!(loaders_in(message), ["app", "x.Restart"]);
}

#[test]
fn data_that_is_not_text_is_an_error() {
    let log = "java.lang.ClassNotFoundException: a.B\n";
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..2000).map(|_| random.u8(..)).collect();
    for (bytes, cause) in [
        (b"BZh11AY&SY".to_vec(), "bzcat"),
        (b"\x04\x22\x4d\x18\x64\x40\xa7\x05\0\0\x80hello\0\0\0\0".to_vec(), "not text"),
        (log.encode_utf16().flat_map(u16::to_le_bytes).collect(), "not text"),
        ([log.repeat(10_000).as_bytes(), &noise].concat(), "not text"),
        (noise, "not text"),
        (vec![0; 100], "not text"),
    ] {
        let error = for_each_line(&bytes[..], |_| ()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(lines(b"PKIX path building failed \xe9\xe8\x07\x08\n").len(), 1, "Latin-1 is text");
}
