//! Seeded damage to our own fixtures, and seeded key presses. Nothing may panic or print a control character.

use crate::journeys::{in_lesson, on_demo};
use classwalk::internals::{PARSED_FILES, every_format, exercise};
use crossterm::event::Event;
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

#[test]
fn any_keys_at_any_size_leave_a_whole_screen() {
    // No `/`: typed at the prompt for a jar, it would put this machine's whole disk on the class path.
    let keys = "1 2 3 4 5 2 j j j k l l h g G f i d y r v c n M R [ ] x J K m a o s t u u w e ? + Mo 8 世 <Enter> <Enter> <Enter> <Esc> <Esc> <Tab> <End> <Tick> <PageDown>";
    let keys: Vec<&str> = keys.split(' ').chain([" "]).collect();
    for seed in 0..12 {
        let mut random = Rng::with_seed(seed);
        let mut explorer = if seed % 2 == 0 { on_demo((80, 24)) } else { in_lesson(&(seed + 2).to_string(), (80, 24)) };
        for _ in 0..250 {
            let (width, height) = (random.u16(..170), random.u16(..50));
            match random.u8(..10) {
                0 => assert!(
                    width == 0
                        || explorer.send(Event::Resize(width, height)).screen().lines().count() == usize::from(height)
                ),
                1..4 => drop(explorer.type_ahead(keys[random.usize(..keys.len())]).screen()),
                _ => drop(explorer.press(keys[random.usize(..keys.len())]).screen()),
            }
        }
    }
}
