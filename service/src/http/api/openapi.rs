//! The OpenAPI document, built from the operations' own declarations.
//!
//! utoipa lays out the paths. The schemas are spliced in as JSON, because utoipa's own schema type
//! cannot hold all that schemars writes.

use carryover_kernel::{Audience, Entrance, Fields, Operation};
use serde_json::{Value, json};
use utoipa::openapi::path::{OperationBuilder, ParameterBuilder, ParameterIn};
use utoipa::openapi::request_body::RequestBodyBuilder;
use utoipa::openapi::security::{HttpAuthScheme, HttpBuilder, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{
    ComponentsBuilder, Content, HttpMethod, InfoBuilder, OpenApiBuilder, Paths, Ref, Required,
    ResponseBuilder,
};

use crate::catalogue::{Catalogue, Listed};
use crate::http::problem;

const ABOUT: &str = "Every operation answers POST with a JSON body, and reads also answer GET with \
    a query. Send a bearer token from the Connect page, or a workspace's cookie; owner-only \
    operations take only the owner's cookie. In the browser that owns a workspace, \"Try it out\" \
    acts on that workspace.";

pub fn document(catalogue: &Catalogue) -> Value {
    let mut paths = Paths::new();
    let mut schemas = Fields::from_iter([("Problem".to_owned(), problem_schema())]);
    for listed in &catalogue.operations {
        let operation = &listed.operation;
        let name = operation.about.name;
        let path = format!("/api/v1/{name}");
        paths.add_path_operation(&path, vec![HttpMethod::Post], with_body(described(listed), name));
        if !operation.is_write() {
            paths.add_path_operation(
                &path,
                vec![HttpMethod::Get],
                with_query(described(listed), operation),
            );
        }
        schemas.insert(format!("{name}_input"), operation.input_schema.clone().into());
        schemas.insert(format!("{name}_result"), operation.output_schema.clone().into());
    }
    for Entrance { name, description, input_schema, output_schema, .. } in &catalogue.entrances {
        let description = format!("{description} It needs no credential, and sets a cookie.");
        let operation = with_body(outlined(name, "workspace").description(Some(description)), name);
        paths.add_path_operation(format!("/api/v1/{name}"), vec![HttpMethod::Post], operation);
        schemas.insert(format!("{name}_input"), input_schema.clone().into());
        schemas.insert(format!("{name}_result"), output_schema.clone().into());
    }

    let bearer = SecurityScheme::Http(HttpBuilder::new().scheme(HttpAuthScheme::Bearer).build());
    let outline = OpenApiBuilder::new()
        .info(InfoBuilder::new().title("Carryover").version("1").description(Some(ABOUT)))
        .paths(paths)
        .components(Some(ComponentsBuilder::new().security_scheme("token", bearer).build()))
        .build();
    let mut document = json!(outline);
    if let Some(Value::Object(components)) = document.get_mut("components") {
        components.insert("schemas".into(), schemas.into());
    }
    document
}

fn outlined(name: &str, tag: &str) -> OperationBuilder {
    let result = ResponseBuilder::new()
        .description("The result.")
        .content("application/json", content(&format!("{name}_result")));
    let refusal = |description| {
        ResponseBuilder::new()
            .description(description)
            .content(problem::MEDIA_TYPE, content("Problem"))
    };
    OperationBuilder::new()
        .tag(tag)
        .response("200", result)
        .response("4XX", refusal("A refusal. Nothing changed."))
        .response("503", refusal("The database is away. It is safe to retry."))
}

fn described(Listed { domain, operation }: &Listed) -> OperationBuilder {
    let about = &operation.about;
    let builder = outlined(about.name, domain.map_or("workspace", |domain| domain.name));
    match about.audience {
        // OpenAPI cannot describe a cookie whose name varies.
        Audience::Owner => builder.description(Some(format!("{} Owner only.", about.description))),
        Audience::Tool | Audience::SpareTool | Audience::App | Audience::ApiOnly => builder
            .description(Some(about.description))
            .security(SecurityRequirement::new("token", [""; 0])),
    }
}

fn with_body(builder: OperationBuilder, name: &str) -> OperationBuilder {
    let body = RequestBodyBuilder::new()
        .required(Some(Required::True))
        .content("application/json", content(&format!("{name}_input")));
    builder.operation_id(Some(name)).request_body(Some(body.build()))
}

fn with_query(builder: OperationBuilder, operation: &Operation) -> OperationBuilder {
    let (name, schema) = (operation.about.name, &operation.input_schema);
    let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    let fields = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
    let parameters = fields.map(|(field, schema)| {
        ParameterBuilder::new()
            .name(field)
            .description(schema.get("description").and_then(Value::as_str))
            .parameter_in(ParameterIn::Query)
            .required(if required.iter().any(|each| each == field) {
                Required::True
            } else {
                Required::False
            })
            .schema(Some(Ref::from_schema_name(format!("{name}_input/properties/{field}"))))
    });
    parameters
        .fold(builder.operation_id(Some(format!("{name}_by_query"))), OperationBuilder::parameter)
}

fn content(schema: &str) -> Content {
    Content::new(Some(Ref::from_schema_name(schema)))
}

fn problem_schema() -> Value {
    let text = |description: &str| json!({ "type": "string", "description": description });
    json!({
        "type": "object",
        "description": "An RFC 9457 problem document. Some codes add details, such as current_revision.",
        "required": ["code", "message", "type", "title", "status", "detail"],
        "properties": {
            "code": text("Stable, for programs to act on."),
            "message": text("What went wrong, and what to do next."),
            "field": text("The first field at fault."),
            "type": text("Always about:blank."),
            "title": text("The name of the status."),
            "status": { "type": "integer" },
            "detail": text("The same as message."),
        },
    })
}
