#![allow(dead_code, unused_imports)]
mod classfile;
mod index;
mod model;
mod source;
mod world;
