//! A plugin's static variables, with the values that they had before its first call.

use std::ops::Range;
use std::ptr::{slice_from_raw_parts_mut, with_exposed_provenance_mut};

const PAGE: usize = 4096;

pub struct Variables {
    /// Each page's place and first contents. Tables can be huge, so a page of zeros has no copy.
    pages: Vec<(*mut [u8], Option<Vec<u8>>)>,
}

impl Variables {
    /// # Safety
    ///
    /// The addresses must stay writable, and no other thread may use them.
    #[cfg_attr(not(all(target_os = "linux", target_pointer_width = "64")), allow(dead_code))]
    pub unsafe fn at(addresses: Vec<Range<usize>>) -> Self {
        let mut pages = Vec::new();
        for part in addresses {
            for start in part.clone().step_by(PAGE) {
                let len = PAGE.min(part.end - start);
                let page = slice_from_raw_parts_mut(with_exposed_provenance_mut(start), len);
                // SAFETY: the caller vouches for the memory.
                let contents: &[u8] = unsafe { &*page };
                pages.push((page, (*contents != [0; PAGE][..len]).then(|| contents.to_vec())));
            }
        }
        Self { pages }
    }

    pub fn changed_pages(&self) -> usize {
        self.changes().count()
    }

    /// What the variables point to is not freed, so the process should end soon after.
    pub fn set_back(&self) {
        for (page, first) in self.changes() {
            // SAFETY: the memory is writable, and the plugin is not running.
            unsafe { (*page).copy_from_slice(first) };
        }
    }

    fn changes(&self) -> impl Iterator<Item = (*mut [u8], &[u8])> {
        let with_first = self
            .pages
            .iter()
            .map(|(page, first)| (*page, first.as_deref().unwrap_or(&[0; PAGE][..page.len()])));
        // SAFETY: as above.
        with_first.filter(|&(page, first)| unsafe { *page != *first })
    }
}
