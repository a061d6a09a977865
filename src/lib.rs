#![allow(dead_code, unused_imports)]
mod classfile;
mod index;
mod model;
mod resolve;
mod setup;
mod source;
mod world;
