//! The node types of the schema. `child` and `children` fields are listed in the order in which a walk visits them.

use super::NodeInfo;

nodes! {
    /// A project: the `input` of a program.
    Project {
        code_repositories: children Node(CodeRepository) = 19,
        developers: children Node(Person) = 18,
        maintainers: children Node(Person) = 17,
        id: one Text = 1,
        name: one Text = 2,
        project_url: one Text = 3,
        homepage_url: one Text = 4,
        created_date: one Time = 5,
        description: one Text = 6,
        operating_systems: many Text = 7,
        programming_languages: many Text = 8,
        databases: many Text = 9,
        licenses: many Text = 10,
        interfaces: many Text = 11,
        audiences: many Text = 12,
        topics: many Text = 13,
        status: many Text = 14,
        translations: many Text = 15,
        donations: one Bool = 16,
        issue_repositories: many Node(IssueRepository) = 20,
        kind: tag Enum(ForgeKind) = 21,
        forked: one Bool = 22,
        forks: one Int = 23,
        stars: one Int = 24,
        programming_languages_locs: many Int = 25,
        size: one Int = 26,
        main_language: one Text = 27,
    }
    /// A repository. `head`, `branches` and `tags` are positions among its revisions.
    CodeRepository {
        revisions: children Node(Revision) = 3,
        url: one Text = 1,
        kind: tag Enum(RepositoryKind) = 2,
        branches: many Int = 4,
        branch_names: many Text = 5,
        tags: many Int = 6,
        tag_names: many Text = 7,
        head: one Int = 8,
        head_snapshot: many Node(ChangedFile) = 9,
    }
    /// A commit, with the files that differ from its first parent.
    Revision {
        files: children Node(ChangedFile) = 6,
        author: child Node(Person) = 2,
        committer: child Node(Person) = 3,
        id: one Text = 1,
        commit_date: one Time = 4,
        log: one Text = 5,
        parents: many Int = 7,
    }
    /// One version of a file.
    ChangedFile {
        change: one Enum(ChangeKind) = 1,
        kind: tag Enum(FileKind) = 2,
        name: one Text = 3,
        key: one Int = 4,
        ast: one Bool = 5,
        comments: one Node(CommentsRoot) = 6,
        changes: many Enum(ChangeKind) = 7,
        previous_names: many Text = 8,
        previous_versions: many Int = 9,
        previous_indices: many Int = 10,
        tree: one Tree = 0,
    }
    /// An author, committer or member of a project.
    Person {
        username: one Text = 1,
        real_name: one Text = 2,
        email: one Text = 3,
    }
    /// The comments of a file.
    CommentsRoot {
        comments: many Node(Comment) = 1,
    }
    /// The syntax tree of a file.
    ASTRoot {
        namespaces: children Node(Namespace) = 1,
        document: child Node(Document) = 5,
        names: many Text = 3,
        key: one Int = 4,
        change: one Enum(ChangeKind) = 0,
        cells: children Node(Cell) = 0,
    }
    /// A package or module.
    Namespace {
        modifiers: children Node(Modifier) = 2,
        declarations: children Node(Declaration) = 3,
        statements: children Node(Statement) = 4,
        methods: children Node(Method) = 5,
        expressions: children Node(Expression) = 6,
        namespaces: children Node(Namespace) = 11,
        variables: children Node(Variable) = 13,
        name: one Text = 1,
        key: one Int = 10,
        imports: many Text = 12,
        change: one Enum(ChangeKind) = 0,
    }
    /// A class or another type that a file declares.
    Declaration {
        modifiers: children Node(Modifier) = 3,
        generic_parameters: children Node(Type) = 4,
        parents: children Node(Type) = 5,
        methods: children Node(Method) = 6,
        fields: children Node(Variable) = 7,
        nested_declarations: children Node(Declaration) = 8,
        statements: children Node(Statement) = 16,
        name: one Text = 1,
        kind: tag Enum(TypeKind) = 2,
        comments: many Node(Comment) = 9,
        key: one Int = 13,
        fully_qualified_name: one Text = 14,
        declaring_type: one Int = 15,
        permits: children Node(Type) = 0,
        change: one Enum(ChangeKind) = 0,
    }
    /// A type, as the source names it.
    Type {
        computed_name: child Node(Expression) = 14,
        name: one Text = 1,
        fully_qualified_name: one Text = 2,
        kind: tag Enum(TypeKind) = 3,
        id: one Text = 4,
        declaration_file: one Int = 8,
        declaration: one Int = 9,
        key: one Int = 10,
        change: one Enum(ChangeKind) = 0,
    }
    /// A method, function, constructor or initializer.
    Method {
        modifiers: children Node(Modifier) = 2,
        return_type: child Node(Type) = 3,
        generic_parameters: children Node(Type) = 4,
        arguments: children Node(Variable) = 5,
        exception_types: children Node(Type) = 6,
        statements: children Node(Statement) = 7,
        computed_name: child Node(Expression) = 14,
        name: one Text = 1,
        comments: many Node(Comment) = 8,
        key: one Int = 12,
        declaring_type: one Int = 13,
        change: one Enum(ChangeKind) = 0,
    }
    /// A field, parameter or local variable.
    Variable {
        variable_type: child Node(Type) = 2,
        modifiers: children Node(Modifier) = 3,
        initializer: child Node(Expression) = 4,
        computed_name: child Node(Expression) = 11,
        expressions: children Node(Expression) = 13,
        name: one Text = 1,
        comments: many Node(Comment) = 5,
        key: one Int = 9,
        declaring_type: one Int = 10,
        dollar_sign: one Bool = 12,
        change: one Enum(ChangeKind) = 0,
        id: one Int = 0,
    }
    /// A statement.
    Statement {
        statements: children Node(Statement) = 3,
        initializations: children Node(Expression) = 4,
        conditions: children Node(Expression) = 5,
        updates: children Node(Expression) = 6,
        variable_declaration: child Node(Variable) = 7,
        type_declaration: child Node(Declaration) = 8,
        expressions: children Node(Expression) = 9,
        methods: children Node(Method) = 13,
        variable_declarations: children Node(Variable) = 14,
        type_declarations: children Node(Declaration) = 15,
        kind: tag Enum(StatementKind) = 1,
        comments: many Node(Comment) = 2,
        key: one Int = 12,
        names: many Text = 16,
        is_arrow: one Bool = 0,
        change: one Enum(ChangeKind) = 0,
        id: one Int = 0,
    }
    /// An expression.
    Expression {
        expressions: children Node(Expression) = 2,
        variable_decls: children Node(Variable) = 3,
        new_type: child Node(Type) = 4,
        generic_parameters: children Node(Type) = 5,
        method_args: children Node(Expression) = 10,
        anon_declaration: child Node(Declaration) = 11,
        annotation: child Node(Modifier) = 12,
        declaring_type: child Node(Type) = 19,
        return_type: child Node(Type) = 20,
        methods: children Node(Method) = 21,
        statements: children Node(Statement) = 22,
        computed_variable: child Node(Expression) = 25,
        computed_method: child Node(Expression) = 26,
        r#trait: child Node(Method) = 29,
        kind: tag Enum(ExpressionKind) = 1,
        is_postfix: one Bool = 6,
        literal: one Text = 7,
        variable: one Text = 8,
        method: one Text = 9,
        no_parens: one Bool = 14,
        key: one Int = 18,
        is_member_access: one Bool = 23,
        dollar_sign: one Bool = 24,
        is_static: one Bool = 27,
        has_from: one Bool = 28,
        change: one Enum(ChangeKind) = 0,
        id: one Int = 0,
    }
    /// A modifier or annotation.
    Modifier {
        annotation_values: children Node(Expression) = 5,
        kind: tag Enum(ModifierKind) = 1,
        visibility: one Enum(Visibility) = 2,
        annotation_name: one Text = 3,
        annotation_members: many Text = 4,
        other: one Text = 6,
        key: one Int = 10,
        scope: one Enum(Scope) = 11,
        change: one Enum(ChangeKind) = 0,
    }
    /// A comment.
    Comment {
        kind: tag Enum(CommentKind) = 1,
        value: one Text = 2,
        position: one Node(PositionInfo) = 3,
        key: one Int = 7,
        change: one Enum(ChangeKind) = 0,
    }
    /// Where a comment stands in its file.
    PositionInfo {
        start_pos: one Int = 1,
        length: one Int = 2,
        start_line: one Int = 3,
        start_col: one Int = 4,
        end_line: one Int = 5,
        end_col: one Int = 6,
    }
    /// A markup or style file.
    Document {
        elements: children Node(Element) = 2,
        doc_type: child Node(Element) = 3,
        processing_instruction: children Node(Attribute) = 11,
        title: one Text = 1,
    }
    /// An element of a document.
    Element {
        elements: children Node(Element) = 3,
        attributes: children Node(Attribute) = 6,
        script: child Node(Namespace) = 7,
        php: child Node(Namespace) = 8,
        var_decl: children Node(Variable) = 9,
        processing_instruction: children Node(Attribute) = 11,
        tag: one Text = 1,
        kind: tag Enum(ElementKind) = 2,
        text: many Text = 4,
        data: many Text = 5,
        title: one Text = 10,
    }
    /// An attribute of an element.
    Attribute {
        key: one Text = 1,
        value: one Text = 2,
    }
    /// An issue tracker.
    IssueRepository {
        url: one Text = 1,
        name: one Text = 2,
        key: one Text = 3,
        issues: one Node(IssuesRoot) = 0,
    }
    /// The issues of a tracker.
    IssuesRoot {
        issues: many Node(Issue) = 1,
    }
    /// An issue or pull request.
    Issue {
        id: one Text = 1,
        status: one Enum(IssueStatus) = 2,
        author: one Node(Person) = 3,
        assignee: one Node(Person) = 4,
        summary: one Text = 5,
        description: one Text = 6,
        created_date: one Time = 7,
        modified_date: one Time = 8,
        completed_date: one Time = 9,
        keywords: many Text = 10,
        vote: one Int = 11,
        priority: one Enum(IssuePriority) = 12,
        files: many Node(Attachment) = 13,
        comments: many Node(IssueComment) = 14,
        milestone: one Text = 23,
        blocked: one Text = 25,
        pullUrl: one Text = 28,
        assignees: many Node(Person) = 29,
        number: one Int = 30,
        labels: many Enum(IssueLabel) = 31,
        other_status: one Text = 32,
        other_priority: one Text = 33,
        other_labels: many Text = 34,
        commit: one Text = 35,
        component: one Text = 15,
        resolution: one Text = 16,
        duplicated_by: many Text = 17,
        duplicate_of: one Text = 18,
        subcomponent: one Text = 19,
        version: one Text = 20,
        os: one Text = 21,
        platform: one Text = 22,
        secrecy: one Text = 26,
        changes: many Node(IssueChange) = 27,
    }
    /// A file attached to an issue.
    Attachment {
        url: one Text = 1,
        filename: one Text = 2,
        size: one Int = 3,
        date: one Time = 4,
        author: one Node(Person) = 5,
        description: one Text = 6,
    }
    /// A comment on an issue.
    IssueComment {
        id: one Text = 1,
        date: one Time = 2,
        author: one Node(Person) = 3,
        description: one Text = 4,
        files: many Node(Attachment) = 5,
    }
    /// An edit to an issue.
    IssueChange {
        id: one Text = 1,
        what: one Text = 2,
        date: one Time = 3,
        author: one Node(Person) = 4,
        old_value: one Text = 5,
        new_value: one Text = 6,
        description: one Text = 7,
    }
    /// A cell of a notebook.
    Cell {
        namespaces: children Node(Namespace) = 0,
        cell_kind: one Enum(CellKind) = 0,
        cell_id: one Int = 0,
        execution_count: one Int = 0,
        parse_error: one Bool = 0,
        markdown_text: one Text = 0,
        output_type: one Text = 0,
        error_name: one Text = 0,
        error_value: one Text = 0,
        traceback: one Text = 0,
    }
}
