//! Lists this crate's source files and its built-ins, for `src/catalog.rs`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use quote::{ToTokens, quote};
use syn::{Expr, FnArg, Item, ItemFn, Lit, Meta, ReturnType};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src");
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("src");
    let (mut sources, mut builtins) = (Vec::new(), Vec::new());
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let relative = path.strip_prefix(&root)?;
        let (name, absolute) = (relative.to_string_lossy(), path.to_string_lossy());
        sources.push(quote!((#name, include_str!(#absolute))));
        // A file that does not parse is left for rustc to report.
        if let (Some(module), Ok(file)) = (module(relative), syn::parse_file(&fs::read_to_string(&path)?)) {
            for item in &file.items {
                if let Item::Fn(function) = item {
                    builtins.extend(describe(&module, function));
                }
            }
        }
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("sources.rs"), quote!(&[#(#sources),*]).to_string())?;
    fs::write(out.join("builtins.rs"), quote!(&[#(#builtins),*]).to_string())?;
    Ok(())
}

/// The path of a file's module under `builtins`.
fn module(file: &Path) -> Option<String> {
    let path = file.strip_prefix("builtins").ok()?.with_extension("");
    let parts: Vec<_> = path.iter().filter_map(|part| part.to_str()).filter(|part| *part != "mod").collect();
    Some(parts.join("::"))
}

/// One table row for each `Boa:` line in the function's documentation.
fn describe(module: &str, function: &ItemFn) -> Vec<impl ToTokens + use<>> {
    let lines = function.attrs.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(syn::MetaNameValue { value: Expr::Lit(syn::ExprLit { lit: Lit::Str(line), .. }), .. }) => {
            Some(line.value().trim().to_owned())
        }
        _ => None,
    });
    let (signatures, prose): (Vec<_>, Vec<_>) = lines.partition(|line| line.starts_with("Boa: `"));
    let summary = prose.join("\n").trim().split("\n\n").next().unwrap_or_default().replace('\n', " ");
    let spell = |ty: &syn::Type| ty.to_token_stream().to_string().replace("'static", "").replace(' ', "");
    let parameters: Vec<_> = (function.sig.inputs.iter())
        .filter_map(|input| if let FnArg::Typed(input) = input { Some(spell(&input.ty)) } else { None })
        .collect();
    let result = match &function.sig.output {
        ReturnType::Type(_, ty) => spell(ty),
        ReturnType::Default => "()".to_owned(),
    };
    let name = function.sig.ident.to_string();
    let rows = signatures.iter().filter_map(|line| line["Boa: `".len()..].split_once('`'));
    rows.map(|(signature, traits)| {
        let traits = traits.split([' ', ',', '(', ')']).filter(|word| !word.is_empty());
        let traits = traits.map(|word| match word.strip_prefix("Field=") {
            Some(field) => quote!(Field(#field)),
            None => quote::format_ident!("{word}").into_token_stream(),
        });
        quote!(Builtin {
            signature: #signature,
            traits: &[#(Trait::#traits),*],
            summary: #summary,
            module: #module,
            function: #name,
            parameters: &[#(#parameters),*],
            result: #result,
        })
    })
    .collect()
}
