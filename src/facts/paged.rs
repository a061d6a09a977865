//! An array for small dense numbers that grows a page at a time, without a lock, and never moves.

use std::sync::OnceLock;

const SLOTS_IN_A_PAGE: usize = 1024;
const PAGES_IN_A_BOOK: usize = 1024;
const BOOKS: usize = 32;

type Page<T> = OnceLock<Box<[T; SLOTS_IN_A_PAGE]>>;
type Book<T> = OnceLock<Box<[Page<T>; PAGES_IN_A_BOOK]>>;

pub struct Paged<T>([Book<T>; BOOKS]);

/// One more than the highest index.
pub const CAPACITY: usize = SLOTS_IN_A_PAGE * PAGES_IN_A_BOOK * BOOKS;

impl<T> Default for Paged<T> {
    fn default() -> Self {
        Self([const { OnceLock::new() }; BOOKS])
    }
}

impl<T> Paged<T> {
    /// The slots of the pages that exist, each with its index.
    pub fn slots(&self) -> impl Iterator<Item = (usize, &T)> {
        let books = self.0.iter().enumerate().filter_map(|(at, book)| Some((at * PAGES_IN_A_BOOK, book.get()?)));
        let pages = books.flat_map(|(first, book)| (first..).zip(book.iter()));
        let pages = pages.filter_map(|(at, page)| Some((at * SLOTS_IN_A_PAGE, page.get()?)));
        pages.flat_map(|(first, page)| (first..).zip(page.iter()))
    }
}

impl<T: Default> Paged<T> {
    #[inline]
    pub fn slot(&self, index: usize) -> &T {
        let page = index / SLOTS_IN_A_PAGE;
        let book = self.0[page / PAGES_IN_A_BOOK].get_or_init(blank);
        &book[page % PAGES_IN_A_BOOK].get_or_init(blank)[index % SLOTS_IN_A_PAGE]
    }
}

#[cold]
fn blank<T: Default, const LEN: usize>() -> Box<[T; LEN]> {
    Box::new(std::array::from_fn(|_| T::default()))
}
