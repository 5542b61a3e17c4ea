//! Packing surfaces into pages, so that one pass draws many.

use crate::raster::records::TILE;

#[derive(Debug, Default, PartialEq)]
pub struct Page {
    pub size: [u32; 2],
    /// Each surface's number, and its top left corner. No two share a tile.
    pub surfaces: Vec<(usize, [u32; 2])>,
}

/// Puts surfaces on shelves, the tallest first. A page is no wider or taller than `side`, unless it
/// holds just one.
pub fn pack(sizes: impl Iterator<Item = (usize, [u32; 2])>, side: u32) -> Vec<Page> {
    let mut sizes: Vec<_> = sizes.collect();
    sizes.sort_by_key(|&(_, [_, height])| std::cmp::Reverse(height));
    let (mut pages, mut page) = (Vec::new(), Page::default());
    let [mut left, mut top] = [0, 0];
    for (surface, size @ [width, height]) in sizes {
        if width.max(height) > side {
            pages.push(Page { size, surfaces: vec![(surface, [0, 0])] });
            continue;
        }
        if left + width > side {
            [left, top] = [0, page.size[1].next_multiple_of(TILE)];
        }
        if top + height > side {
            pages.push(std::mem::take(&mut page));
            [left, top] = [0, 0];
        }
        page.surfaces.push((surface, [left, top]));
        page.size = [page.size[0].max(left + width), page.size[1].max(top + height)];
        left += width.next_multiple_of(TILE);
    }
    pages.extend((!page.surfaces.is_empty()).then_some(page));
    pages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_surface_lies_on_a_page_and_has_its_tiles_to_itself() {
        let sizes: Vec<_> = (1..400_u32).map(|n| [1 + n * n % 701, 1 + n * 7919 % 2100]).collect();
        let pages = pack(sizes.iter().copied().enumerate(), 2048);
        assert_eq!(pages.iter().map(|page| page.surfaces.len()).sum::<usize>(), sizes.len());
        for page in pages {
            let mut tiles = std::collections::HashSet::new();
            for (surface, origin) in page.surfaces {
                let [xs, ys] = [0, 1].map(|axis| {
                    let end = origin[axis] + sizes[surface][axis];
                    assert!(origin[axis].is_multiple_of(TILE) && end <= page.size[axis]);
                    origin[axis] / TILE..end.div_ceil(TILE)
                });
                assert!(
                    xs.flat_map(|x| ys.clone().map(move |y| (x, y))).all(|tile| tiles.insert(tile))
                );
            }
        }
    }
}
