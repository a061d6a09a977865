//! Seeded damage to our own fixtures, and seeded key presses. Nothing may panic or print a control character.

use crate::journeys::{in_lesson, on_demo};
use classwalk::internals::{PARSED_FILES, every_format, exercise};
use crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use fastrand::Rng;

const ROUNDS: u64 = 60;
const TROUBLE: [&[u8]; 10] =
    [b"\0", b"\xff\xff\xff\xff", b"\"", b"\\", b"${", b"\r", b"\x1b", "é世".as_bytes(), b"(", b"/"];

fn damaged(mut bytes: Vec<u8>, random: &mut Rng) -> Vec<u8> {
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..=bytes.len());
        let end = (at + random.usize(..6)).min(bytes.len());
        match random.u8(..8) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(at..end)),
            2 | 3 => drop(bytes.splice(at..at, TROUBLE[random.usize(..TROUBLE.len())].iter().copied())),
            _ => bytes[at..end].iter_mut().for_each(|byte| *byte = random.u8(..)),
        }
    }
    bytes
}

#[test]
fn every_parser_survives_damage() {
    let files = every_format();
    for path in PARSED_FILES {
        let sound = &files.iter().find(|file| file.path == path).unwrap().bytes;
        let undamaged = exercise(&files, path, sound);
        let outputs: Vec<String> = (0..ROUNDS)
            .map(|seed| exercise(&files, path, &damaged(sound.clone(), &mut Rng::with_seed(seed))))
            .collect();
        assert!(outputs.iter().any(|output| *output != undamaged), "{path} is not being read");
        assert!(outputs.iter().all(|output| !output.replace('\n', "").contains(char::is_control)), "{path}");
    }
}

/// A window that is large enough has its tabs at the top and its keys or a message at the bottom. Any other says why not.
#[track_caller]
fn assert_whole(screen: &str, (width, height): (u16, u16)) {
    let rows: Vec<&str> = screen.lines().collect();
    assert!(!rows.concat().contains(char::is_control), "{screen:?}");
    if width >= 40 && height >= 12 {
        // A lesson has no tabs.
        let has_tabs = rows[1].starts_with(" 0") && rows[1].contains(" 5");
        assert!(has_tabs || rows[1].starts_with('╭'), "no tabs at {width}×{height}:\n{screen}");
        let keys = rows[usize::from(height) - 1];
        assert!(!keys.is_empty() && !keys.contains(['│', '╰']), "no keys at {width}×{height}:\n{screen}");
    } else if width >= 8 && height >= 2 {
        assert!(screen.starts_with("Window"), "no message at {width}×{height}:\n{screen}");
    }
}

#[test]
fn any_keys_at_any_size_leave_a_whole_screen() {
    // A `/` never comes alone: at the prompt for a jar, it would put this machine's whole disk on the class path.
    let keys = "0 0 1 2 3 4 5 6 2 : W j j j k l l h g G f i d U S y r v c n M R [ ] x J K m a o s t u u w e ? + Mo 8 世 <Esc>/Mo \
                <Enter> <Enter> <Enter> <Esc> <Esc> <Tab> <Tab> <BackTab> <End> <Tick> <PageDown> <C-o> <C-n> <Down> <Right>";
    let keys: Vec<&str> = keys.split(' ').chain([" "]).collect();
    for seed in 0..6 {
        let (mut random, mut size) = (Rng::with_seed(seed), (80, 24));
        let mut explorer = if seed % 2 == 0 { on_demo(size) } else { in_lesson(&(seed * 3).to_string(), size) };
        for _ in 0..150 {
            let key = keys[random.usize(..keys.len())];
            match random.u8(..12) {
                0 => {
                    size = (random.u16(..170), random.u16(..50));
                    explorer.send(Event::Resize(size.0, size.1))
                }
                1 => {
                    let kinds = [MouseEventKind::Down(MouseButton::Left), MouseEventKind::ScrollDown];
                    let (kind, column, row) = (kinds[random.usize(..2)], random.u16(..=size.0), random.u16(..=size.1));
                    explorer.send(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }))
                }
                2..5 => explorer.type_ahead(key),
                _ => explorer.press(key),
            };
            assert_whole(&explorer.screen(), size);
        }
    }
}
