//! The enumerations of the schema.

use super::EnumInfo;

enums! {
    /// Where a project is hosted.
    ForgeKind {
        OTHER = 0, SOURCEFORGE | SF = 1, GITHUB | GH = 2, APACHE = 3, QUALITAS = 4,
    }
    /// A version control system.
    RepositoryKind {
        OTHER = 0, SVN | SUBVERSION = 1, CVS = 2, GIT = 3, HG | MERCURIAL = 4, BZR | BAZAAR = 5,
    }
    /// The language of a file, with the level that it needs, or that it did not parse.
    FileKind {
        OTHER = 0, BINARY = 1, TEXT = 2, XML = 3, SOURCE_JAVA_ERROR | JAVA_ERROR = 100, SOURCE_JAVA_JLS2 | JLS2 = 102,
        SOURCE_JAVA_JLS3 | JLS3 = 103, SOURCE_JAVA_JLS4 | JLS4 = 104, SOURCE_JAVA_JLS8 | JLS8 = 108,
        SOURCE_JS_ERROR | JS_ERROR = 300, SOURCE_JS_ES1 = 301, SOURCE_JS_ES2 = 302, SOURCE_JS_ES3 = 303,
        SOURCE_JS_ES5 = 304, SOURCE_JS_ES6 = 305, SOURCE_JS_ES7 = 306, SOURCE_JS_ES8 = 307,
        SOURCE_PHP_ERROR | PHP_ERROR = 400, SOURCE_PHP5 = 401, SOURCE_PHP5_3 = 402, SOURCE_PHP5_4 = 403,
        SOURCE_PHP5_5 = 404, SOURCE_PHP5_6 = 405, SOURCE_PHP7_0 = 406, SOURCE_PHP7_1 = 407,
        SOURCE_HTML_ERROR | HTML_ERROR = 500, Source_HTML = 501, SOURCE_XML_ERROR | XML_ERROR = 600, Source_XML = 601,
        SOURCE_CSS_ERROR | CSS_ERROR = 700, Source_CSS = 701, SOURCE_JAVA_JLS7 | JLS7, SOURCE_JAVA_JLS9 | JLS9,
        SOURCE_JAVA_JLS10 | JLS10, SOURCE_JAVA_JLS11 | JLS11, SOURCE_JAVA_JLS12 | JLS12, SOURCE_JAVA_JLS13 | JLS13,
        SOURCE_JAVA_JLS14 | JLS14, SOURCE_JAVA_JLS15 | JLS15, SOURCE_JAVA_JLS16 | JLS16, SOURCE_JAVA_JLS17 | JLS17,
        SOURCE_JAVA_JLS21 | JLS21, SOURCE_JAVA_JLS22 | JLS22, SOURCE_JAVA_JLS25 | JLS25, SOURCE_PY_ERROR, SOURCE_PY_2,
        SOURCE_PY_3,
    }
    /// What a revision did to a file.
    ChangeKind {
        UNKNOWN = 0, ADDED = 1, DELETED | REMOVED = 2, MODIFIED | CHANGED = 3, RENAMED = 4, MOVED = 5, COPIED = 6,
        MERGED = 7, UNCHANGED = 8, UNMAPPED = 9, IMPACTED,
    }
    /// What a declaration declares, or the position in which a type is named.
    TypeKind {
        OTHER = 0, CLASS = 1, INTERFACE = 2, ANONYMOUS | ANON = 3, STRUCT = 4, ENUM | ENUMERATION = 5, ANNOTATION = 6,
        DELEGATE = 7, GENERIC = 8, TRAIT = 9, PRIMITIVE = 10, ARRAY = 11, IMMUTABLE, INFERRED,
    }
    /// The form of a statement.
    StatementKind {
        OTHER = 0, BLOCK = 1, TYPEDECL = 2, EXPRESSION | EXPR = 3, SYNCHRONIZED | SYNC = 4, RETURN = 5, FOR = 6, DO = 7,
        WHILE = 8, IF = 9, ASSERT = 10, BREAK = 11, CONTINUE = 12, LABEL = 13, SWITCH = 14, CASE = 15, TRY = 16,
        THROW = 17, CATCH = 18, EMPTY = 19, FINALLY = 20, DEBUGGER = 21, DEFAULT = 22, FOREACH = 23, FORIN = 24,
        WITH = 25, SCOPE = 26, DECLARE = 27, GLOBAL = 28, GOTO = 29, INLINE_HTML = 30, STATIC = 31, ECHO = 32,
        USE_NAMESPACE = 33, USE_CONSTANT = 34, USE_FUNCTION = 35, TRAIT_ALIAS = 36, TRAIT_PRECEDENCE = 37,
        TRAIT_USE = 38, YIELD, YIELD_IMPLICIT, RAISE, PASS, PRINT, DEL,
    }
    /// The form of an expression.
    ExpressionKind {
        OTHER = 0, LITERAL = 1, VARACCESS = 2, VARDECL = 3, METHODCALL = 4, CAST = 5, ARRAYACCESS = 6,
        ARRAYINIT | ARRAYLITERAL = 7, TYPECOMPARE = 8, NEW = 9, NEWARRAY = 10, OP_ADD = 11, OP_SUB = 12, OP_MULT = 13,
        OP_DIV = 14, OP_MOD = 15, OP_INC = 16, OP_DEC = 17, BIT_LSHIFT = 18, BIT_RSHIFT = 19, BIT_UNSIGNEDRSHIFT = 20,
        BIT_AND = 21, BIT_OR = 22, BIT_NOT = 23, BIT_XOR = 24, LOGICAL_NOT = 25, LOGICAL_AND = 26, LOGICAL_OR = 27,
        EQ = 28, NEQ = 29, LT = 30, GT = 31, LTEQ = 32, GTEQ = 33, CONDITIONAL = 34, NULLCOALESCE = 35, ASSIGN = 36,
        ASSIGN_ADD = 37, ASSIGN_SUB = 38, ASSIGN_MULT = 39, ASSIGN_DIV = 40, ASSIGN_MOD = 41, ASSIGN_BITXOR = 42,
        ASSIGN_BITAND = 43, ASSIGN_BITOR = 44, ASSIGN_LSHIFT = 45, ASSIGN_RSHIFT = 46, ASSIGN_UNSIGNEDRSHIFT = 47,
        ANNOTATION = 48, PAREN = 49, METHOD_REFERENCE = 50, LAMBDA = 51, ANON_METHOD = 52, YIELD = 53,
        ARRAY_COMPREHENSION = 54, EMPTY = 55, SHEQ = 56, SHNEQ = 57, XML_DOTQUERY = 58, OBJECT_LITERAL = 59,
        METHODDECL = 60, LOOP = 61, GENERATOR = 62, XML_LITERAL = 63, XML_EXPRESSION = 64, XML_PROPERTYREF = 65,
        XML_MEMBERREF = 66, XML_DOT = 67, XML_DOTDOT = 68, IN = 69, TYPEOF = 70, REGEXPLITERAL = 71, DELETE = 72,
        VOID = 73, HASHTABLEACCESS = 74, ARRAYELEMENT = 75, OP_CONCAT = 76, OP_POW = 77, ASSIGN_CONCAT = 78,
        ASSIGN_POW = 79, BACKTICK = 80, IDENTICAL = 81, NOTIDENTICAL = 82, STRING_AND = 83, STRING_OR = 84,
        STRING_XOR = 85, OP_THREE_WAY_COMPARE = 86, OP_UNPACK = 87, QUOTE = 88, IGNORE_ERROR = 89, REQUIRE = 90,
        REQUIRE_ONCE = 91, INCLUDE = 92, INCLUDE_ONCE = 93, LIST = 94, REFERENCE = 95, REFLECTION = 96, CLONE = 97,
        TRAIT_ALIAS = 98, TRAIT_PRECEDENCE = 99, NAMESPACENAME = 100, STATEMENT, REQUIRES, EXPORTS, OPENS, USES,
        PROVIDES, PACKAGE_NAME, MODULE_NAME, PATTERN, NULL_PATTERN, GUARDED_PATTERN, TYPE_PATTERN, TUPLE, ARRAYINDEX,
        DICT, FOR_LIST, NOT_IN, UNARY, OP_INT_DIV, ASSIGN_INT_DIV, IS, IS_NOT, IMPORT, IMPORT_FROM, CALLHOLDER, SET,
    }
    /// What a modifier says.
    ModifierKind {
        OTHER = 0, VISIBILITY = 1, ANNOTATION = 2, FINAL | CONSTANT = 3, STATIC = 4, SYNCHRONIZED | SYNC = 5,
        ABSTRACT = 6, SCOPE = 7, GETTER = 8, SETTER = 9, NATIVE = 10, STRICTFP = 11, TRANSIENT = 12, VOLATILE = 13,
        MODULE, TRANSITIVE, SEALED, NON_SEALED,
    }
    /// Who may use a declaration.
    Visibility {
        PUBLIC = 1, PRIVATE = 2, PROTECTED = 3, NAMESPACE | PACKAGE = 4, DEFAULT = 5,
    }
    /// The keyword of a JavaScript variable.
    Scope {
        VAR = 1, LET = 2, CONST = 3,
    }
    /// The form of a comment.
    CommentKind {
        OTHER = 0, LINE = 1, BLOCK = 2, DOC | DOCUMENTATION = 3, SPEC | SPECIFICATION = 4,
    }
    /// The form of a markup or style element.
    ElementKind {
        OTHER = 0, BLOCK = 1, IN_LINE = 2, FORM = 3, DOC_TYPE = 4, STYLE_SHEET = 5, PAGE_RULE = 6, STYLE_RULE = 7,
        FONT_FACE_RULE = 8, MEDIA_RULE = 9, MEDIA_QUERY = 10, IMPORT_RULE = 11, XML_ELEMENT = 12,
    }
    /// What an issue is about.
    IssueLabel {
        OTHER_LABEL = 0, BUG = 1, ENHANCEMENT = 2, PROPOSAL = 3, TASK = 4, FEATURE = 5, SUPPORT = 6, DISCUSSION = 7,
        DOCUMENTATION = 8, SUGGESTION = 9, QUESTION = 10, TEST = 11,
    }
    /// How urgent an issue is.
    IssuePriority {
        OTHER_PRIORITY = 0, TRIVIAL = 1, MINOR = 2, MAJOR = 3, CRITICAL = 4, BLOCKER = 5,
    }
    /// How far an issue has come.
    IssueStatus {
        OTHER_STATUS = 0, NEW = 1, OPEN = 2, ON_HOLD = 3, RESOLVED = 4, DUPLICATE = 5, INVALID = 6, WONT_FIX = 7,
        CLOSED = 8, FIXED = 9, NOT_APPLICABLE = 10, NOT_REPRODUCIBLE = 11, EXTERNAL = 12, ANSWERED = 13,
    }
    /// What a cell of a notebook holds.
    CellKind {
        OTHER, CODE, MARKDOWN, RAW,
    }
    /// The order in which a traversal takes the nodes of a graph.
    TraversalKind {
        DFS, POSTORDER, REVERSEPOSTORDER, WORKLIST_POSTORDER, WORKLIST_REVERSEPOSTORDER, ITERATIVE, RANDOM, HYBRID,
    }
    /// Whether a traversal follows the edges or goes against them.
    TraversalDirection {
        FORWARD, BACKWARD,
    }
    /// What a node of a graph does. The exit is an `ENTRY` too.
    NodeType {
        ENTRY, OTHER, METHOD, CONTROL,
    }
    /// When an edge of a graph is taken.
    EdgeLabel {
        NIL, DEFAULT, TRUE, FALSE, BACKEDGE, EXITEDGE, VARDEF,
    }
    /// What kind of dependence an edge is.
    EdgeType {
        CONTROL, DATA,
    }
}

/// Boa's `NodeType`, since in Rust that name is taken by the types of the schema's own nodes.
pub use NodeType as GraphNodeKind;

/// Generated code spells the members of every enumeration by their names in Boa.
impl super::NodeType {
    pub const ENTRY: super::Kind = GraphNodeKind::ENTRY;
    pub const OTHER: super::Kind = GraphNodeKind::OTHER;
    pub const METHOD: super::Kind = GraphNodeKind::METHOD;
    pub const CONTROL: super::Kind = GraphNodeKind::CONTROL;
}
