import path from "node:path";

/** Changes to a project's text that leave its meaning alone. They use a reader of their own, not the one under test. */

const C_FAMILY = /\.(c|cc|cpp|cl|cu|hip|h|hpp|cuh)$/;
const SOURCE = new RegExp(`${C_FAMILY.source}|\\.cs$`);
/** Each match is the space and comments in front of a token, and the token. A directive is one token. */
const TOKEN =
  /((?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*)(#(?:.*\\\r?\n)*.*|R"(\w*)\([\s\S]*?\)\3"|"""[\s\S]*?"""|[@$]?"(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\\n]|\\.)+'|\w+|->|::|=>|[-+*/%&|^=!]=|[\s\S]|$)/g;
const STARTS_NO_DECLARATION =
  /^(return|else|goto|new|delete|throw|case|sizeof|typedef|using|struct|union|enum|class|out|ref|in|await|do)$/;
const STAYS_WITH_VARIABLE =
  /^(static|extern|auto|constexpr|register|__shared__|(__)?restrict(__)?|__align__|image\w+_t)$/;

/** Names and comments that a careless reader might take for a hint. */
const NAMES = "pitch offset aligned lane draw_count size bytes kernel error index stride padding buffer n".split(" ");
const COMMENTS = [
  "/* an error is expected here */",
  "/* clSetKernelArg(kernel, 0, sizeof(int), &count); cudaMalloc(&p, 4); */",
  "// assert((size_t)p % 16 == 0); padded, packed and aligned\n",
  '/* } ) " (float4 *) */',
  `/* ${"A long remark. ".repeat(60)}*/`,
];

const isWord = (token) => /^[A-Za-z_]/.test(token?.text ?? "");
const isDirective = ({ text }) => text.startsWith("#");
const textOf = (tokens) => tokens.map(({ gap, text }) => gap + text).join("");

function tokensOf(text) {
  return Array.from(text.matchAll(TOKEN), ([, gap, own]) => ({ gap, text: own }));
}

function closerOf(tokens, open) {
  let depth = 0;
  for (let at = open; at < tokens.length; at++) {
    if (/^[([{]$/.test(tokens[at].text)) depth++;
    if (/^[)\]}]$/.test(tokens[at].text) && --depth === 0) return at;
  }
  return tokens.length - 1;
}

/** The functions and prototypes: the indices of their first token, their parameters' brackets and their last token. */
function functionsIn(tokens) {
  const functions = [];
  let [start, depth, open] = [0, 0, -1];
  for (let at = 0; at < tokens.length; at++) {
    const { text } = tokens[at];
    if (text === "(" || text === "[") {
      if (text === "(" && !/^(__attribute__|__align__|alignas|__declspec)$/.test(tokens[at - 1]?.text) && open < 0)
        open = at;
      at = closerOf(tokens, at);
    } else if (/^[{};]$/.test(text) || isDirective(tokens[at])) {
      const head = tokens.slice(start, Math.max(open, start)).map((token) => token.text);
      const isRecord = head.length === 2 && /^(struct|union|class)$/.test(head[0]);
      const isFunction =
        /^[{;]$/.test(text) && head.length > 1 && !isRecord && !head.includes("=") && !head.includes("typedef");
      const hasBody = isFunction && text === "{";
      if (hasBody) at = closerOf(tokens, at);
      else depth += { "{": 1, "}": -1 }[text] ?? 0;
      if (isFunction)
        functions.push({
          start,
          open,
          close: closerOf(tokens, open),
          end: at,
          hasBody,
          head,
          isOutermost: depth === 0,
        });
      [start, open] = [at + 1, -1];
    }
  }
  return functions;
}

/** A function's parameters and variables: the indices of the first token of the type, and of the name. */
function variablesIn(tokens, { open, close, end }) {
  const variables = [];
  for (let first = open + 1; first < end; first++) {
    const before = tokens[first - 1].text;
    const startsStatement = /^[{};]$/.test(before) || (before === "(" && tokens[first - 2].text === "for");
    const startsParameter = first < close && (first === open + 1 || before === ",");
    if (!(startsStatement || startsParameter) || STARTS_NO_DECLARATION.test(tokens[first].text)) continue;
    let after = first;
    while (isWord(tokens[after]) || /^(\*|&|::)$/.test(tokens[after].text)) after++;
    const name = after - 1;
    const isNamed = name > first && isWord(tokens[first]) && isWord(tokens[name]) && tokens[name - 1].text !== "::";
    const isTypeWord = /^(int|long|short|char|double|const)$/.test(tokens[name].text);
    if (isNamed && !isTypeWord && /^[,)=;[]$/.test(tokens[after].text)) variables.push({ first, name });
  }
  return variables;
}

function inFiles(files, pattern, change) {
  const changed = { ...files };
  for (const name of Object.keys(files).filter((each) => pattern.test(each))) {
    const tokens = tokensOf(files[name]);
    change(tokens, name, changed);
    changed[name] = textOf(tokens);
  }
  return changed;
}

export function renameVariables(files, { pick }) {
  // A macro or an interpolated string may name a variable of the function that uses it, and a string a kernel's parameter.
  const hidden = new Set(
    Object.values(files)
      .join("\n")
      .match(/#\s*define(?:.*\\\r?\n)*.*|\$"[^"]*"|"\w+"/g)
      ?.join(" ")
      .match(/\w+/g),
  );
  let count = 0;
  return inFiles(files, SOURCE, (tokens) => {
    for (const routine of functionsIn(tokens)) {
      const own = variablesIn(tokens, routine).map(({ name }) => tokens[name].text);
      const renamed = new Map(
        own.filter((name) => !hidden.has(name)).map((name) => [name, `${pick(NAMES)}_${count++}`]),
      );
      for (let at = routine.open; at < routine.end; at++) {
        const isOther = /^(\.|->|::|struct|union|enum)$/.test(tokens[at - 1].text);
        if (!isOther) tokens[at].text = renamed.get(tokens[at].text) ?? tokens[at].text;
      }
    }
  });
}

export function addComments(files, { pick, fraction }) {
  return inFiles(files, SOURCE, (tokens) => {
    for (const [at, token] of tokens.entries()) {
      const previous = tokens[at - 1];
      const isFree =
        previous && !isDirective(previous) && !isDirective(token) && (token.gap || /^[(,]$/.test(previous.text));
      if (isFree && fraction() < 0.2) token.gap += ` ${pick(COMMENTS)} `;
    }
  });
}

export function introduceTypedefs(files, { fraction }) {
  let count = 0;
  return inFiles(files, C_FAMILY, (tokens) => {
    for (const routine of functionsIn(tokens)) {
      const { start, end, head, isOutermost } = routine;
      const words = tokens.slice(start, end).map(({ text }) => text);
      // A typedef in front of the function could not name its own types.
      if (!isOutermost || head.includes("::") || words.some((word) => /^(template|typedef|using|#.*)$/s.test(word)))
        continue;
      const declared = variablesIn(tokens, routine).filter((each) => isAloneInDeclaration(tokens, each, routine));
      let typedefs = "";
      for (const { first, name } of [...declared, ...castsIn(tokens, routine)]) {
        const type = tokens.slice(first, name);
        if (fraction() < 0.3 || type.some(({ text }) => text === "&" || STAYS_WITH_VARIABLE.test(text))) continue;
        const alias = `type_${count++}`;
        typedefs += `typedef ${type.map(({ text }) => text).join(" ")} ${alias};\n`;
        for (const token of type.slice(1)) Object.assign(token, { gap: "", text: "" });
        type[0].text = `${alias} `;
      }
      tokens[start].gap += typedefs;
    }
  });
}

/** Whether a declaration has one declarator, which is no array. */
function isAloneInDeclaration(tokens, { name }, { close }) {
  if (tokens[name + 1].text === "[") return false;
  for (let at = name; name > close && tokens[at].text !== ";"; at++) {
    if (tokens[at].text === ",") return false;
    if (/^[([{]$/.test(tokens[at].text)) at = closerOf(tokens, at);
  }
  return true;
}

/** The types in casts to a pointer, in the form that `variablesIn` gives. */
function castsIn(tokens, { close, end }) {
  const casts = [];
  for (let first = close + 1; first < end; first++) {
    if (tokens[first - 1].text !== "(" && tokens[first - 2].text !== "reinterpret_cast") continue;
    let star = first;
    while (isWord(tokens[star])) star++;
    if (star > first && tokens[star].text === "*" && /^[)>]$/.test(tokens[star + 1].text))
      casts.push({ first, name: star + 1 });
  }
  return casts;
}

/** Moves some functions, each to a header that is included in its place. */
export function moveToHeaders(files, { fraction }) {
  let count = 0;
  return inFiles(files, C_FAMILY, (tokens, name, changed) => {
    for (const { start, end, hasBody, isOutermost } of functionsIn(tokens)) {
      const own = tokens.slice(start, end + 1);
      if (!hasBody || !isOutermost || own.some(isDirective) || fraction() < 0.4) continue;
      const header = `part_${count++}${/\.cuh?$/.test(name) ? ".cuh" : ".h"}`;
      changed[path.posix.join(path.posix.dirname(name), header)] = `${textOf(own)}\n`;
      for (const token of own) Object.assign(token, { gap: "", text: "" });
      own[0].text = `\n#include "${header}"\n`;
    }
  });
}

/** Moves all but the last function of a host file to a unit of their own. The rest goes to a header that both include. */
export function moveToUnits(files) {
  // A build's flags are given for each file by its name.
  if (!Object.keys(files).every((name) => SOURCE.test(name))) return files;
  return inFiles(files, /\.(c|cpp)$/, (tokens, name, changed) => {
    const functions = functionsIn(tokens).filter(({ hasBody, isOutermost }) => hasBody && isOutermost);
    const isOutside = (at) => !functions.some(({ start, end }) => start <= at && at <= end);
    const mustStay =
      functions.some(({ head }) => head.some((word) => /^(template|inline|constexpr|auto|::)$/.test(word))) ||
      tokens.some(({ text }, at) => /^#\s*if/.test(text) || (isOutside(at) && /^(=|static)$/.test(text)));
    if (functions.length < 2 || mustStay) return;
    const bodies = functions.map(({ start, close, end }) => {
      if (tokens[start].text === "static") tokens[start].text = "";
      const text = textOf(tokens.slice(start, end + 1));
      for (const token of tokens.slice(close + 1, end + 1)) Object.assign(token, { gap: "", text: "" });
      tokens[end].text = ";";
      return text;
    });
    const { dir, name: stem, ext } = path.posix.parse(name);
    const include = `#include "${stem}_common.h"\n`;
    changed[path.posix.join(dir, `${stem}_common.h`)] = textOf(tokens);
    changed[path.posix.join(dir, `${stem}_parts${ext}`)] = `${include}${bodies.slice(0, -1).join("")}\n`;
    tokens.splice(0, tokens.length, { gap: include, text: `${bodies.at(-1)}\n` });
  });
}
