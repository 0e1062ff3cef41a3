use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use boa_fuse_dataset::{Dataset, Manifest, ProjectBrief, Writer};
use boa_fuse_engine::*;
use boa_fuse_job::abi::Entry;
use boa_fuse_job::forest::Builder;
use boa_fuse_job::run::{ProgramCode, Stage};
use boa_fuse_job::schema::{Kind, NodeType, Project};
use tempfile::TempDir;

/// Projects with the numbers from 0 as their names, and programs to run on them.
pub struct Study {
    pub folder: TempDir,
    pub dataset: Arc<Dataset<ProjectBrief>>,
    pub programs: Vec<Program>,
    code: Vec<&'static ProgramCode>,
    pub options: Options,
    pub sequential: bool,
}

impl Study {
    /// The projects are dealt to the segments in turn, so no segment holds neighbours.
    pub fn new(projects: usize, segments: usize) -> Study {
        let folder = tempfile::tempdir().unwrap();
        let (writer, mut manifest) = (Writer::open(folder.path().join("data")).unwrap(), Manifest::default());
        for segment in 0..segments {
            let mut history = Builder::default();
            let project = |number: usize| {
                let open = history.open();
                history.text(Project::id, &format!("{number:06}"));
                history.text(Project::name, &number.to_string());
                history.close(open, NodeType::Project, Kind::default())
            };
            let nodes: Vec<u32> = (segment..projects).step_by(segments).map(project).collect();
            let (history, trees) = (history.finish(), Builder::default().finish());
            manifest.segments.push(writer.write_segment(history.forest(), &nodes, trees.forest()).unwrap());
        }
        manifest.rank_by_id();
        writer.commit(&manifest).unwrap();
        let destination = Destination::Folder(folder.path().join("out"));
        let options = Options { workers: 2, destination, scratch: folder.path().join("scratch"), ..Options::default() };
        let dataset = Arc::new(Dataset::open_as(writer.path()).unwrap());
        Study { folder, dataset, programs: Vec::new(), code: Vec::new(), options, sequential: false }
    }

    /// Changes what the planner believes of the projects.
    pub fn claim_tree_nodes(&mut self, nodes: impl Fn(u32) -> u64) {
        let mut manifest = self.dataset.in_full().unwrap().manifest().clone();
        for project in manifest.segments.iter_mut().flat_map(|segment| &mut segment.projects) {
            project.statistics.all_trees.logical = nodes(project.rank);
        }
        Writer::open(self.dataset.path()).unwrap().commit(&manifest).unwrap();
        self.dataset = Arc::new(Dataset::open_as(self.dataset.path()).unwrap());
    }

    pub fn add(&mut self, name: &str, outputs: &[&str], stage: Stage) -> &mut Program {
        let stages = Vec::leak(vec![stage]);
        self.code.push(Box::leak(Box::new(ProgramCode {
            stages,
            sites: &[],
            globals: 0,
            statics: 0,
            carries_over: false,
            retains: false,
            shares_snapshots: false,
            tracked: &[],
            seed: 0,
        })));
        let (id, outputs) = (self.programs.len() as u32, outputs.iter().map(|text| declare(text)).collect());
        self.programs.push_mut(Program { id, name: name.into(), digest: name.into(), outputs, ..Program::default() })
    }

    pub fn library(&self) -> Library {
        let job: &'static [_] = Vec::leak(self.code.clone());
        Library::new(Box::leak(Box::new(Entry::new(Box::leak(Box::new(job))))))
    }

    pub fn plan(&self) -> Plan {
        let group =
            Group { dataset: self.dataset.clone(), programs: self.programs.clone(), sequential: self.sequential };
        plan(vec![group], &self.options).unwrap()
    }

    pub fn run(&self) -> Report {
        run(&self.library(), &self.plan(), &self.options, &()).unwrap()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join("out").join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path("")).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

/// Reads `name aggregator argument... [index]... value weight`, where a column is `type` or `name:type`.
pub fn declare(text: &str) -> Output {
    let column = |word: &str| {
        let (name, ty) = word.split_once(':').map_or((None, word), |(name, ty)| (Some(name.to_owned()), ty));
        let types = [Scalar::Int, Scalar::Float, Scalar::Bool, Scalar::Time, Scalar::Text];
        types.into_iter().find(|it| it.to_string() == ty).map(|ty| Column { name, ty })
    };
    let words: Vec<&str> = text.split(' ').collect();
    let mut columns = words[2..].iter().filter(|word| !word.starts_with('[')).filter_map(|word| column(word));
    Output {
        name: words[0].into(),
        aggregator: words[1].into(),
        arguments: words[2..].iter().filter_map(|word| word.parse().ok()).collect(),
        indices: words.iter().filter_map(|word| column(word.strip_circumfix('[', ']')?)).collect(),
        value: columns.next().unwrap(),
        weight: columns.next(),
    }
}

pub fn project_number(program: &boa_fuse_job::Program) -> i64 {
    program.input().text(Project::name).parse().unwrap()
}
