//! Tables of things that styles name by a `Copy` id.

use std::{
    ops::Deref,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use parking_lot::Mutex;

use super::timeline::{Deferred, Timeline};
use crate::{
    style::SlotId,
    types::{Error, Result, next_serial},
};

pub(crate) trait Resource: Send + Sync + 'static {
    /// What errors call it.
    const NAME: &'static str;
    const PLURAL: &'static str;
}

pub(crate) struct Registry<T: Resource> {
    table: Arc<Mutex<Table<T>>>,
    timeline: Arc<Timeline>,
    capacity: usize,
}

struct Table<T: Resource> {
    slots: Vec<Weak<Entry<T>>>,
    vacant: Vec<u32>,
}

/// Frees its slot when dropped, which is after the frames that used it.
struct Tenancy<T: Resource> {
    slot: u32,
    table: Arc<Mutex<Table<T>>>,
}

impl<T: Resource> Drop for Tenancy<T> {
    fn drop(&mut self) {
        self.table.lock().vacant.push(self.slot);
    }
}

/// In this order, so that checking an id reads one cache line.
#[repr(C)]
pub(crate) struct Entry<T: Resource> {
    pub id: SlotId,
    has_owner: AtomicBool,
    value: Deferred<(T, Tenancy<T>)>,
}

impl<T: Resource> Deref for Entry<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value.0
    }
}

/// The user's hold on an entry. Once it is dropped the id is dead, though batches may keep the entry.
pub(crate) struct Owner<T: Resource>(pub Arc<Entry<T>>);

impl<T: Resource> Drop for Owner<T> {
    fn drop(&mut self) {
        self.0.has_owner.store(false, Relaxed);
    }
}

impl<T: Resource> Registry<T> {
    pub fn new(timeline: &Arc<Timeline>, capacity: usize) -> Self {
        let table = Arc::new(Mutex::new(Table { slots: Vec::new(), vacant: Vec::new() }));
        Self { table, timeline: timeline.clone(), capacity }
    }

    /// `create` is given the slot.
    pub fn insert(&self, create: impl FnOnce(u32) -> Result<T>) -> Result<Owner<T>> {
        let mut table = self.table.lock();
        if table.vacant.is_empty() {
            Error::check_limit(T::PLURAL, table.slots.len() + 1, self.capacity)?;
        }
        let slot = table.vacant.pop().unwrap_or_else(|| {
            table.slots.push(Weak::new());
            table.slots.len() as u32 - 1
        });
        drop(table);

        let tenancy = Tenancy { slot, table: self.table.clone() };
        let value = self.timeline.defer((create(slot)?, tenancy));
        let id = SlotId { slot, serial: next_serial() };
        let entry = Arc::new(Entry { id, has_owner: AtomicBool::new(true), value });
        self.table.lock().slots[slot as usize] = Arc::downgrade(&entry);
        Ok(Owner(entry))
    }

    pub fn find(&self, id: SlotId) -> Result<Arc<Entry<T>>> {
        let entry = self.table.lock().slots.get(id.slot as usize).and_then(Weak::upgrade);
        entry.filter(|entry| entry.answers_to(id)).ok_or(Error::DeadHandle(T::NAME))
    }
}

impl<T: Resource> Entry<T> {
    #[inline]
    fn answers_to(&self, id: SlotId) -> bool {
        self.id.serial == id.serial && self.has_owner.load(Relaxed)
    }
}

/// The entries that one batch has used. It keeps them alive, and finds them again with no lock.
pub(crate) struct Held<T: Resource> {
    by_slot: Vec<Option<Arc<Entry<T>>>>,
    slots: Vec<u32>,
}

impl<T: Resource> Default for Held<T> {
    fn default() -> Self {
        Self { by_slot: Vec::new(), slots: Vec::new() }
    }
}

impl<T: Resource> Held<T> {
    #[inline]
    pub fn hold(&mut self, registry: &Registry<T>, id: SlotId) -> Option<&Arc<Entry<T>>> {
        if self.live(id).is_some() {
            self.by_slot[id.slot as usize].as_ref()
        } else {
            self.fetch(registry, id)
        }
    }

    #[cold]
    fn fetch(&mut self, registry: &Registry<T>, id: SlotId) -> Option<&Arc<Entry<T>>> {
        let entry = registry.find(id).ok()?;
        self.by_slot.resize(self.by_slot.len().max(id.slot as usize + 1), None);
        self.slots.push(id.slot);
        Some(self.by_slot[id.slot as usize].insert(entry))
    }

    #[inline]
    pub fn get(&self, slot: u32) -> Option<&Entry<T>> {
        self.by_slot.get(slot as usize)?.as_deref()
    }

    /// The entry, if it is held already and its id is not dead.
    #[inline]
    pub fn live(&self, id: SlotId) -> Option<&Entry<T>> {
        self.get(id.slot).filter(|entry| entry.answers_to(id))
    }

    pub fn contains(&self, id: SlotId) -> bool {
        self.get(id.slot).is_some_and(|entry| entry.id == id)
    }

    pub fn clear(&mut self) {
        for slot in self.slots.drain(..) {
            self.by_slot[slot as usize] = None;
        }
    }
}
