//! The numbers of a graph's blocks and edges.

index_vec::define_index_type! {
    /// A position among a graph's blocks. Editing the text may change it, so links store the block's `id` instead.
    pub(crate) struct BlockId = u32;
    DEFAULT = BlockId::new(0);
    DISPLAY_FORMAT = "{}";
}

index_vec::define_index_type! {
    /// A position among a graph's edges.
    pub(crate) struct EdgeId = u32;
}
