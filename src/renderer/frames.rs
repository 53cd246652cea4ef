//! The life of a frame: begun, then completed or abandoned.

use std::{collections::VecDeque, num::NonZeroU64, sync::Arc};

use parking_lot::{Mutex, MutexGuard};

use super::{
    Renderer,
    prepared_draw::{DrawList, DrawState},
    profiler::{Profiler, Report, Timers},
};
use crate::{
    gpu::{core::Core, device::Device, host::Settings, uploads::Uploads},
    types::{Error, Result, next_serial},
};

/// One frame's work. Hand it back to [`Renderer::frame_completed`] or [`Renderer::abandon_frame`].
#[must_use = "what a frame uses is kept until it, or a later one, is reported complete"]
#[derive(Debug)]
pub struct Frame {
    pub(super) number: u64,
    renderer: NonZeroU64,
}

impl Frame {
    /// Numbers rise from 1.
    pub fn number(&self) -> u64 {
        self.number
    }
}

/// The part of a frame's state that recording threads share.
pub(super) struct FrameLog {
    /// `None` once the frame has completed or was abandoned.
    pub open_frame: Option<u64>,
    pub report: Report,
    pub timers: Timers,
}

/// Reused from frame to frame, so that a steady frame allocates nothing.
pub(super) struct FrameState {
    number: u64,
    pub log: Arc<Mutex<FrameLog>>,
    /// Kept so that they can be queued again.
    pub uploads: Vec<Uploads>,
    draw_lists: Vec<Arc<DrawList>>,
    used_draw_list_count: usize,
    is_abandoned: bool,
    is_reported: bool,
}

impl FrameState {
    fn new(profiler: &Arc<Profiler>) -> Self {
        let log = FrameLog { open_frame: None, report: Report::default(), timers: Timers::new(profiler) };
        Self {
            number: 0,
            log: Arc::new(Mutex::new(log)),
            uploads: Vec::new(),
            draw_lists: Vec::new(),
            used_draw_list_count: 0,
            is_abandoned: false,
            is_reported: false,
        }
    }

    /// A list that no `PreparedDraw` refers to.
    pub fn acquire_draw_list(&mut self, device: &Arc<Device>) -> &mut Arc<DrawList> {
        let index = self.used_draw_list_count;
        self.used_draw_list_count += 1;
        let create_list = || {
            Arc::new(DrawList {
                state: DrawState::default(),
                commands: Vec::new(),
                log: self.log.clone(),
                device: device.clone(),
            })
        };
        match self.draw_lists.get_mut(index) {
            Some(list) if Arc::strong_count(list) > 1 => *list = create_list(),
            Some(_) => {}
            None => self.draw_lists.push(create_list()),
        }
        &mut self.draw_lists[index]
    }
}

pub(super) struct Frames {
    /// Oldest first, with consecutive numbers.
    open: VecDeque<FrameState>,
    spare: Vec<FrameState>,
    pub spare_uploads: Vec<Uploads>,
    /// The uploads of abandoned frames, oldest first.
    pub abandoned_uploads: VecDeque<Uploads>,
    pub abandon_count: u64,
    profiler: Arc<Profiler>,
    latest_report: Report,
    renderer: NonZeroU64,
}

impl Frames {
    pub fn new(core: &Arc<Core>, queue_family: u32, settings: &Settings) -> Self {
        Self {
            open: VecDeque::new(),
            spare: Vec::new(),
            spare_uploads: Vec::new(),
            abandoned_uploads: VecDeque::new(),
            abandon_count: 0,
            profiler: Arc::new(Profiler::new(core, queue_family, settings)),
            latest_report: Report::default(),
            renderer: next_serial(),
        }
    }

    /// The index of an open frame's state.
    pub fn find_index(&self, frame: &Frame) -> Result<usize> {
        if frame.renderer != self.renderer {
            return Err(Error::Foreign("frame"));
        }
        let index = self.open.front().and_then(|oldest| frame.number.checked_sub(oldest.number));
        index
            .map(|index| index as usize)
            .filter(|index| !self.open[*index].is_abandoned)
            .ok_or(Error::FrameCompleted)
    }

    pub fn get_state(&mut self, index: usize) -> &mut FrameState {
        &mut self.open[index]
    }

    pub fn lock_log(&self, frame: &Frame) -> Result<MutexGuard<'_, FrameLog>> {
        Ok(self.open[self.find_index(frame)?].log.lock())
    }
}

impl Renderer {
    /// Starts a frame. Frames go to one queue, in the order in which they began.
    pub fn begin_frame(&mut self) -> Frame {
        self.begin(true)
    }

    pub(crate) fn begin(&mut self, is_reported: bool) -> Frame {
        self.views.clear();
        let number = self.core.ring.timeline.begin();
        let mut state = self.frames.spare.pop().unwrap_or_else(|| FrameState::new(&self.frames.profiler));
        state.draw_lists.truncate(2 * state.used_draw_list_count + 16);
        (state.number, state.used_draw_list_count) = (number, 0);
        (state.is_abandoned, state.is_reported) = (false, is_reported);
        let mut log = state.log.lock();
        log.open_frame = Some(number);
        log.report.reset(number);
        drop(log);
        self.frames.open.push_back(state);
        Frame { number, renderer: self.frames.renderer }
    }

    /// Frees what this frame and all earlier ones used, and reads its timers without waiting.
    ///
    /// # Safety
    ///
    /// The device has finished the commands of this frame and of all earlier ones, or is lost.
    pub unsafe fn frame_completed(&mut self, frame: Frame) {
        if self.frames.find_index(&frame).is_ok() {
            self.retire_through(frame.number);
        }
    }

    /// Gives up this frame and any begun after it. Their uploads are queued again, and their prepared draws
    /// are invalid.
    ///
    /// # Safety
    ///
    /// None of their commands was, or will be, submitted.
    pub unsafe fn abandon_frame(&mut self, frame: Frame) {
        let Ok(index) = self.frames.find_index(&frame) else { return };
        for state in self.frames.open.range_mut(index..).rev() {
            state.is_abandoned = true;
            state.log.lock().open_frame = None;
            state
                .uploads
                .drain(..)
                .rev()
                .for_each(|uploads| self.frames.abandoned_uploads.push_front(uploads));
        }
        self.frames.abandon_count += 1;
        self.retire_through(0);
    }

    /// Also retires the abandoned frames that then have nothing in flight before them.
    fn retire_through(&mut self, number: u64) {
        let frames = &mut self.frames;
        while let Some(mut state) =
            frames.open.pop_front_if(|state| state.number <= number || state.is_abandoned)
        {
            self.core.ring.timeline.finish_through(state.number);
            let mut log = state.log.lock();
            let FrameLog { open_frame, report, timers } = &mut *log;
            if state.is_reported && !state.is_abandoned {
                timers.read_results(report);
                std::mem::swap(&mut frames.latest_report, report);
            }
            timers.clear();
            *open_frame = None;
            drop(log);
            for mut uploads in state.uploads.drain(..) {
                uploads.clear();
                frames.spare_uploads.push(uploads);
            }
            frames.spare.push(state);
        }
        self.core.ring.recycle();
    }

    /// The counters and timings of the latest completed frame.
    pub fn report(&self) -> &Report {
        &self.frames.latest_report
    }
}
