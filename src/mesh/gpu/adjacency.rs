//! Grouping half-edges by their start, and what follows from the groups.

use super::job::{Params, Totals};
use super::{Job, RUN};
use crate::device::seam::Kernel;
use crate::mesh::{Adjacency, EdgeCounts};
use crate::{Error, Result};

pub fn adjacency(mut job: Job<'_>) -> Result<Adjacency> {
    let half_edges = job.params.half_edges;
    let totals = job.group_by_start()?;
    job.sort_by_number(&totals)?;
    job.sort_by_end(&totals)?;
    job.indices(&["companions", "boundaries"], half_edges)?;
    job.run("mesh/adjacency/pair", half_edges)?;
    job.find_faces()?;
    let adjacency = Adjacency {
        valences: job.buffer("valences", totals.used_points),
        first_edges: job.buffer("first_edges", totals.used_points),
        point_edges: job.buffer("point_edges", half_edges),
        companions: job.buffer("companions", half_edges),
        boundaries: job.buffer("boundaries", half_edges),
        edge_faces: job.buffer("edge_faces", half_edges),
    };
    job.finish().map(|()| adjacency)
}

pub fn edge_counts(mut job: Job<'_>) -> Result<EdgeCounts> {
    job.find_leaders()?;
    job.count_uses()?;
    let totals = job.totals()?;
    Ok(EdgeCounts {
        edges: totals.edges as usize,
        boundary: totals.boundary_edges as usize,
        non_manifold: totals.non_manifold_edges as usize,
    })
}

impl Job<'_> {
    /// Makes `leaders`, as well as all that grouping makes.
    pub fn find_leaders(&mut self) -> Result<Totals> {
        let totals = self.group_by_start()?;
        self.sort_by_end(&totals)?;
        self.indices(&["leaders"], self.params.half_edges)?;
        self.run("mesh/adjacency/identify", self.params.half_edges).map(|()| totals)
    }

    /// From `leaders`, makes `uses` and `partners`, and counts the edges in the totals.
    pub fn count_uses(&mut self) -> Result<()> {
        let half_edges = self.params.half_edges;
        self.zeros::<u32>("uses", half_edges)?;
        self.zeros::<u32>("partners", half_edges)?;
        self.run("mesh/adjacency/attend", half_edges)?;
        self.run("mesh/adjacency/tally", half_edges)
    }

    /// Makes `face_starts`, `position_faces` and `edge_faces`.
    pub fn find_faces(&mut self) -> Result<()> {
        let Params { faces, half_edges, is_shuffled, .. } = self.params;
        self.indices(&["face_starts"], faces + 1)?;
        self.zeros::<u32>("face_marks", half_edges)?;
        self.run("mesh/adjacency/delimit", faces + 1)?;
        self.scan("position_faces", "face_marks", half_edges)?;
        if is_shuffled == 0 {
            self.alias("edge_faces", "position_faces");
        } else {
            self.gather("position_faces", "positions", half_edges)?;
            self.alias("edge_faces", "gathered");
        }
        Ok(())
    }

    /// From the groups, makes `point_edges`.
    pub fn sort_by_number(&mut self, totals: &Totals) -> Result<()> {
        self.sort_groups("point_edges", false, totals.crowd)
    }

    /// From the groups, makes `edges_by_end` and `sorted_ends`.
    fn sort_by_end(&mut self, totals: &Totals) -> Result<()> {
        self.sort_groups("edges_by_end", true, totals.crowd)
    }

    /// Makes `ends`, `valences`, `first_edges`, and the groups in no fixed order as `arrivals`.
    fn group_by_start(&mut self) -> Result<Totals> {
        let Params { points, half_edges, .. } = self.params;
        self.zeros::<u32>("valences", points + 1)?;
        self.indices(&["tickets", "ends", "arrivals", "sorted_ends"], half_edges)?;
        self.run("mesh/adjacency/count", half_edges)?;
        self.scan("first_edges", "valences", points + 1)?;
        self.run("mesh/adjacency/scatter", half_edges)?;
        self.run("mesh/adjacency/survey", points)?;
        let totals = self.totals()?;
        if totals.crowd > half_edges {
            return Err(Error::Driver("a prefix sum of valences came out wrong".into()));
        }
        Ok(totals)
    }

    /// A merge sort of every group at once, with as many passes as the largest, `crowd`, needs.
    fn sort_groups(&mut self, result: &'static str, by_end: bool, crowd: u32) -> Result<()> {
        let half_edges = self.params.half_edges;
        let kernel = |path| Kernel::new(path).with("BY_END", by_end.into());
        self.alias("unsorted", "arrivals");
        self.indices(&["sorted"], half_edges)?;
        self.run_kernel(&kernel("mesh/adjacency/sort"), half_edges)?;
        if crowd > RUN {
            self.indices(&["spare"], half_edges)?;
        }
        self.params.run = RUN;
        while self.params.run < crowd {
            self.alias("unsorted", "sorted");
            self.alias("sorted", "spare");
            self.alias("spare", "unsorted");
            self.run_kernel(&kernel("mesh/adjacency/merge"), half_edges)?;
            self.params.run *= 2;
        }
        self.alias(result, "sorted");
        Ok(())
    }
}
