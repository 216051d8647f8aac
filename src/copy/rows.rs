//! A map from ids to rows that keeps the rows side by side. One allocation for each would take half as much again.

use std::collections::BTreeMap;

pub struct RowsById<Row> {
    /// Where each row is in `rows`.
    places: BTreeMap<u64, usize>,
    rows: Vec<(u64, Row)>,
}

impl<Row> Default for RowsById<Row> {
    fn default() -> Self {
        Self { places: BTreeMap::new(), rows: Vec::new() }
    }
}

impl<Row> RowsById<Row> {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn get(&self, id: u64) -> Option<&Row> {
        self.places.get(&id).map(|place| &self.rows[*place].1)
    }

    /// In the order of their ids.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (u64, &Row)> {
        self.places.iter().map(|(id, place)| (*id, &self.rows[*place].1))
    }

    /// In no order.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Row> {
        self.rows.iter_mut().map(|(_, row)| row)
    }

    /// Returns the row that it replaces.
    pub fn insert(&mut self, id: u64, row: Row) -> Option<Row> {
        if let Some(place) = self.places.get(&id) {
            return Some(std::mem::replace(&mut self.rows[*place].1, row));
        }
        self.places.insert(id, self.rows.len());
        self.rows.push((id, row));
        None
    }

    pub fn remove(&mut self, id: u64) -> Option<Row> {
        let place = self.places.remove(&id)?;
        let (_, row) = self.rows.swap_remove(place);
        self.places.extend(self.rows.get(place).map(|(moved, _)| (*moved, place)));
        Some(row)
    }

    pub fn retain(&mut self, keep: impl Fn(&Row) -> bool) {
        self.rows.retain(|(_, row)| keep(row));
        self.rows.shrink_to_fit();
        self.places = self.rows.iter().enumerate().map(|(place, (id, _))| (*id, place)).collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_behaves_as_a_map_does() {
        let (mut rows, mut map, mut random) = (RowsById::default(), BTreeMap::new(), fastrand::Rng::with_seed(1));
        for step in 0..2000 {
            let id = random.u64(..40);
            match random.u8(..20) {
                0 => {
                    rows.retain(|row| row % 3 > 0);
                    map.retain(|_, row| *row % 3 > 0);
                }
                1..8 => assert_eq!(rows.remove(id), map.remove(&id)),
                _ => assert_eq!(rows.insert(id, step), map.insert(id, step)),
            }
            assert!(rows.iter().eq(map.iter().map(|(id, row)| (*id, row))) && rows.len() == map.len());
        }
    }
}
