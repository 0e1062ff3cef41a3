mod damage;
mod folder;
mod sample;
mod segments;
