//! What each distinct jar holds, parsed once and on demand: the shapes of its classes, what their
//! methods use, and what the jar says about itself. Knows nothing of loaders.

mod artifact;
mod class_names;
mod code;
mod constants;
mod declarations;
mod descriptors;
mod forms;
mod interner;
mod listed;
mod names;
mod numbers;
pub mod packed;
mod paged;
mod pom;
mod reader;
mod shape;
mod store;
mod texts;
mod uses;

pub use artifact::{Artifact, Identity, from_file_name};
pub use class_names::ClassName;
pub use code::{Assignment, Code, Defect, Use, Used};
pub use declarations::Declarations;
pub use forms::{Helpers, read_forms};
pub use names::{Reference, Signature};
pub use paged::Paged;
pub use pom::{Dependency, Need};
pub use reader::{code_in, read_shape};
pub use shape::{ClassError, Member, MemberId, Shape};
pub use store::{Facts, join_equal_jars};
