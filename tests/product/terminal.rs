//! The real binary in a pseudo-terminal.

use crate::pty::{PATIENCE, Session, command, size};
use crate::support::{BINARY, Site};
use portable_pty::native_pty_system;
use std::io::Read;
use std::sync::mpsc;

const PANICKED: u32 = 101;

impl Session {
    fn on_demo() -> Self {
        let mut session = Self::start(&["--demo"], &[]);
        session.press("", "1 error");
        session.press("1", "parent-first");
        session
    }
}

#[test]
fn the_terminal_is_given_back_on_every_way_out() {
    for way in ["q", "\x03", "TERM", "INT"] {
        let mut session = Session::on_demo();
        if way.len() == 1 {
            session.press(way, "")
        } else {
            session.signal(way)
        }
        session.until_restored();
        session.child.wait().unwrap();
        assert!(format!("{:?}", session.master.get_termios().unwrap().local_flags).contains("ICANON"), "{way:?}");
    }
}

/// The binary has no known way to panic, so this test runs itself in the terminal and does.
#[test]
fn a_panic_gives_the_terminal_back_and_leaves_its_message() {
    if std::env::var_os("IN_THE_TERMINAL").is_some() {
        return classwalk::internals::panic_on_screen();
    }
    let tests = std::env::current_exe().unwrap();
    let words = [tests.to_str().unwrap(), "--nocapture", "a_panic_gives_the_terminal_back"];
    let mut session = Session::of(command(&words, &[("IN_THE_TERMINAL", "1")]));
    session.press("", "a bug");
    assert!(session.has_written("\x1b[?1049h"));
    session.until_restored();
    assert_eq!(session.child.wait().unwrap().exit_code(), PANICKED);
}

#[test]
fn running_out_of_memory_gives_the_terminal_back_and_says_so() {
    let site = Site::new("");
    std::fs::File::create(site.root.join("huge")).unwrap().set_len(60 << 20).unwrap();
    let line = format!("ulimit -d 50000 && exec {BINARY} --cp @{}/huge", site.root.display());
    let mut session = Session::of(command(&["/bin/sh", "-c", &line], &[]));
    session.press("", "error: out of memory");
    assert!(session.has_written("\x1b[?1049h"));
    session.until_restored();
    assert_eq!(session.child.wait().unwrap().exit_code(), 2);
    assert!(format!("{:?}", session.master.get_termios().unwrap().local_flags).contains("ICANON"));
}

#[test]
fn a_missing_target_leaves_its_error_on_the_ordinary_screen() {
    let mut session = Session::start(&["absent.jar"], &[]);
    session.press("", "error: cannot read absent.jar");
    assert!(!session.parser.screen().alternate_screen());
    assert_eq!(session.child.wait().unwrap().exit_code(), 2);
}

#[test]
fn ctrl_z_gives_the_terminal_back_and_continuing_redraws() {
    let mut session = Session::on_demo();
    session.written.clear();
    session.press("\x1a", "");
    session.until(|session| session.has_written("\x1b[?1049l"));
    session.quiet_down();
    session.signal("CONT");
    session.press("\x0c", "money-1.4.jar");
    assert!(session.child.try_wait().unwrap().is_none());
}

#[test]
fn it_ends_when_the_link_drops_even_without_a_signal() {
    for is_controlling in [true, false] {
        let pair = native_pty_system().openpty(size(80, 24)).unwrap();
        let mut command = command(&[BINARY, "--demo"], &[]);
        command.set_controlling_tty(is_controlling);
        let mut child = pair.slave.spawn_command(command).unwrap();
        pair.master.try_clone_reader().unwrap().read_exact(&mut [0; 200]).unwrap();
        let mut killer = child.clone_killer();
        drop(pair);
        let (sender, ended) = mpsc::channel();
        std::thread::spawn(move || sender.send(child.wait().unwrap().exit_code() != PANICKED));
        assert_eq!(ended.recv_timeout(PATIENCE).inspect_err(|_| drop(killer.kill())), Ok(true));
    }
}

#[test]
fn idle_it_neither_writes_nor_wakes_and_a_key_redraws_little() {
    let mut session = Session::on_demo();
    session.quiet_down();
    let threads = format!("/proc/{}/task", session.child.process_id().unwrap());
    let wakings = || {
        let statuses = std::fs::read_dir(&threads)
            .unwrap()
            .map(|thread| std::fs::read_to_string(thread.unwrap().path().join("status")).unwrap());
        statuses
            .map(|status| status.lines().filter(|line| line.contains("ctxt_switches")).collect::<String>())
            .collect::<Vec<_>>()
    };
    // On a busy machine a worker may take a while to fall asleep; a timer would never stop.
    assert!((0..10).any(|_| {
        let before = wakings();
        session.quiet_down() == 0 && wakings() == before
    }));
    session.press("jj", "x remove");
    session.quiet_down();
    session.press("j", "");
    assert!((1..500).contains(&session.quiet_down()), "two rows, of a screen of some 2,000 bytes");
}

#[test]
fn resizing_works_down_to_a_tiny_window_and_back() {
    let mut session = Session::on_demo();
    for (columns, rows, text) in [(20, 5, "too small"), (160, 50, "parent      platform")] {
        session.parser.screen_mut().set_size(rows.try_into().unwrap(), columns.try_into().unwrap());
        session.master.resize(size(columns, rows)).unwrap();
        session.press("", text);
    }
}

#[test]
fn a_plain_terminal_gets_no_colour_no_glyphs_and_no_animation() {
    let mut session = Session::start(&["--demo", "--no-animation"], &[("NO_COLOR", "1"), ("LC_ALL", "C")]);
    session.press("/Money\r", "defined by app");
    assert!(session.written.is_ascii() && !session.has_written("38;5") && !session.has_written("playing"));
}

#[test]
fn a_walk_plays_by_itself() {
    Session::on_demo().press("/java.lang.System\r++", "defined by bootstrap");
}

#[test]
fn paste_copy_and_the_mouse() {
    let mut session = Session::on_demo();
    session
        .press("\x1b[200~java.lang.ClassNotFoundException: a.B\r\tat q.Q.q(Q.java)\x1b[201~", "not on the class path");
    session.press("1y", "sent app to ");
    session.until(|session| session.has_written("\x1b]52;c;YXBw"));
    session.press("\x1b[<0;37;2M", "shadows");
    session.press("\x1b[<32;9;9M", "drag again");
    assert_eq!(session.parser.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    session.press("1", "bootstrap");
    assert_ne!(session.parser.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
}

#[test]
fn wide_characters_keep_the_columns_straight() {
    let site = Site::new("jar 世界.jar\n class a.A\njar plain.jar\n class a.B");
    let mut session = Session::start(&[site.root.to_str().unwrap(), "--jdk", "none"], &[]);
    session.press("", "nothing breaks");
    session.press("1", "parent-first");
    let digits_of = |row: u16| -> Vec<u16> {
        let is_one = |&column: &u16| session.parser.screen().cell(row, column).unwrap().contents() == "1";
        (30..44).filter(is_one).collect()
    };
    assert_eq!(digits_of(4).len(), 1);
    assert_eq!(digits_of(4), digits_of(5), "each jar's count of classes");
}

#[test]
fn a_followed_log_is_drawn_when_it_grows_and_sends_nothing_otherwise() {
    let site = Site::new("jar app.jar\n class a.First\n class a.Second");
    let path = |name: &str| site.root.join(name).display().to_string();
    let line = |class: &str| format!("[Loaded {class} from file:{}]\n", path("app.jar"));
    site.write("classes.log", line("a.First"));
    let arguments = ["--cp", &path("app.jar"), "--jdk", "none", "--load-log", &path("classes.log"), "--ascii"];
    let mut session = Session::start(&arguments, &[]);
    session.press("", "* load log");
    session.press("F", "> following");
    site.write("classes.log", line("a.First") + &line("a.Second"));
    session.press("", "following +1");
    assert!((0..5).any(|_| session.is_silent_for(std::time::Duration::from_millis(2500))));
    assert!(session.written.is_ascii());
}
